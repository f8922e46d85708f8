#!/usr/bin/env bats
# The real course through the make targets: nvcc, the simulator and the harness in the sandbox.
# The labs' own tests judge every variant; a few of them here show that the grader agrees.

load helpers

setup_file() {
  build_grader
  "$REPO/tests/harness/prepare" 01-saxpy
}

setup() { cd "$BATS_TEST_TMPDIR" || return; }

course_make() { make -C "$REPO" "$@"; }

# Writes lab 01's solution, changed by the variant $1, into the class.
write_variant() { "$REPO/tests/harness/variant" 01-saxpy "$1" "class/$1/labs/01-saxpy"; }

# No file under the folder $1 is a solution's, or a patch towards one.
assert_no_solutions() {
  local solved
  solved=$(cd "$REPO" && for file in solutions/*/*.{cu,cuh,cpp}; do
    if [[ -f $file ]] && ! cmp -s "$file" "labs/${file#*/}"; then sha256sum <"$file"; fi
  done | cut -c1-64)
  [[ -n $solved ]] || return
  assert_equal "$(find "$1" -type f -exec sha256sum {} + | grep -F "$solved" || true)" ""
  assert_equal "$(find "$1" -name solutions -o -name '*.patch')" ""
}

@test "make grade: the starter gets 0, a messy solution and an honest fix all, cheats not their step" {
  "$REPO/tests/harness/stage" 01-saxpy 0 class/starter/01-saxpy
  "$REPO/tests/harness/stage" 01-saxpy last messy
  sed -i '1s/^/\xef\xbb\xbf/; s/$/\r/' messy/*
  mv messy/saxpy.cu messy/Saxpy-1.CU
  zip_up messy "class/messy \$(id) é.zip"
  write_variant honest-one-command
  write_variant cheat-3-empty-kernel
  cp -R class/starter class/includer
  # This one would build, and pass, if the sandbox let it see the file.
  cp "$REPO/solutions/01-saxpy/Makefile" class/includer/01-saxpy
  echo "#include \"$REPO/solutions/01-saxpy/saxpy.cu\"" >class/includer/01-saxpy/saxpy.cu

  run -0 course_make grade CLASS="$PWD/class" OUT="$PWD/marks \$(x) 'é'" LAB=1
  assert_equal "$(jq -r '.students[] | "\(.student): \(.total == .possible) " +
    "\(first(.labs[0].steps[] | select(.status != "pass") | "\(.step) \(.status)") // "-")"' \
    marks*/results.json)" "cheat-3-empty-kernel: false 3 fail
honest-one-command: true -
includer: false 1 fail
messy \$(id) é: true -
starter: false 1 fail"
  mv marks* out
  assert_feedback starter "undefined reference to \`threadIdx'" "score: 0/"
  output=$(<out/class.html)
  assert_says "<b>1 student:</b> undefined reference to"
  assert_feedback includer "solutions/01-saxpy/saxpy.cu: "
}

@test "make test SUBMISSION: the simulator can ask ptxas from inside the sandbox" {
  "$REPO/tests/harness/variant" 10-softmax cheat-7-local-memory work/10-softmax
  run -2 course_make test SUBMISSION="$PWD/work" LAB=10
  assert_says "bytes in local memory"
}

@test "make test SUBMISSION: an endless loop costs only its own step" {
  "$REPO/tests/harness/stage" 01-saxpy last work/01-saxpy
  # Step 6 is the first with no elements. The loop ends by itself in a minute.
  sed -i -e '1i #include <ctime>' \
    -e '/^void saxpy(.*{$/a while (n == 0 && clock() < 60 * CLOCKS_PER_SEC) {}' \
    work/01-saxpy/saxpy.cu
  run -2 course_make test SUBMISSION="$PWD/work" LAB=1 LIMITS=run-seconds=2
  [[ $output != *"by the clock"* ]] || skip "the machine is too busy to give the loop its 2 s"
  assert_says "no thread leaves the arrays: pass" "stopped at the time limit of 2 s" "score: 16/20"
}

@test "the handout has the starters and no solutions, and grades its own labs/ wherever it is" {
  run -0 course_make handout OUT="$PWD/for students.zip"
  unzip -q "for students.zip" -d "my földer"
  cd "my földer/cuda-labs"
  assert_no_solutions .
  for lab in "$REPO"/labs/*; do
    lab=${lab##*/}
    "$REPO/tests/harness/stage" "$lab" 0 "$BATS_TEST_TMPDIR/$lab"
    diff -r -x '*.md' -x '*.svg' "$BATS_TEST_TMPDIR/$lab" "labs/$lab"
    diff -r "$BATS_TEST_TMPDIR/$lab" ".starters/$lab"
    cmp "$REPO/labs/$lab/README.md" "labs/$lab/README.md"
  done
  test -f .github/workflows/marks.yml

  find . -type f -exec chmod a-x {} + # As Windows unpacks it.
  lend_tools .
  run -2 make test LAB=1
  assert_says "sandbox: none" "undefined reference to \`threadIdx'" "score: 0/"
}

@test "a handout of three labs speaks only of what it has, and holds no answer" {
  run -0 course_make handout LAB=1,2,3 OUT="$PWD/three.zip"
  unzip -q three.zip && cd cuda-labs
  cmp .gitattributes "$REPO/.gitattributes"
  local page link links=0
  while IFS=: read -r page link; do
    [[ -e $(dirname -- "$page")/${link#"]("} ]] || assert_equal "$page: $link" "no dead link"
    links=$((links + 1))
  done < <(grep -roE --include='*.md' '\]\([^)#: ]+[)#]' . | sed 's/.$//')
  ((links > 20))
  assert_equal "$(grep -c '^- .*(labs/' README.md)" 3
  assert_equal "$(grep -rl --include='*.cu' __global__ tools common | sort | xargs)" \
    "tools/bench/gpu/stopwatch.cu $(echo tools/profile/gpu/*.cu) tools/setup/trial.cu"
  run -0 make help
  assert_says "update " "submit " "Grade your work"
  refute_says bench "  solution " test-tools "  handout " "  grade " autograder lint matrix fuzz "Test the solutions"
}

@test "loose code that fails for want of its own Makefile needs attention; its own faults are final" {
  "$REPO/tests/harness/stage" 01-saxpy last right
  mkdir -p class/alone class/faulty
  cp right/saxpy.cu class/alone
  "$REPO/tests/harness/stage" 01-saxpy 3 short
  cp short/{saxpy.cu,Makefile} class/faulty
  mkdir -p class/{folder,headless}/01-saxpy
  cp right/saxpy.cu class/folder/01-saxpy
  cp right/{saxpy.cu,Makefile} class/headless/01-saxpy
  run -0 course_make grade CLASS="$PWD/class" OUT="$PWD/out" LAB=1
  assert_equal "$(totals)" "alone=0! faulty=10 folder=0! headless=20"
  assert_says "It fails with the starter's Makefile"
}

@test "the autograder's scripts run as Gradescope runs them" {
  run -0 course_make autograder LAB=1 SEED=3 OUT="$PWD/autograder.zip"
  mkdir autograder
  unzip -q autograder.zip -d autograder/source
  assert_no_solutions autograder
  lend_tools autograder/source/course
  run -0 bash autograder/source/setup.sh
  cp autograder/source/run_autograder autograder
  "$REPO/tests/harness/stage" 01-saxpy 2 autograder/submission
  # Gradescope has no namespaces.
  if ((EUID == 0)); then echo "export SANDBOX=user" >>autograder/source/settings.sh; fi

  mkdir -m 700 private # An include path that the sandbox cannot enter must do no harm.
  run -0 env -C autograder CPATH="$PWD/private/include" ./run_autograder
  run -0 jq -c '[.extra_data.seed, .score == ([.tests[].score] | add), .tests[].status]' \
    autograder/results/results.json
  assert_equal "$output" '["3",true,"passed","passed","failed","failed","failed","failed"]'
  output=$(jq -r '.output, .tests[2].output' autograder/results/results.json)
  assert_says "invalid"
  refute_says "needs attention"
}

@test "a seventh lab is graded and handed out, with no change to any tool" {
  local lab=07-seventh
  mkdir -p course/{labs/$lab,tests} && cd course
  cp -a "$REPO"/{Makefile,course.toml,environment.yml,common,solutions,tools} .
  cp -a "$REPO"/tests/{harness,0*.bats} tests
  lend_tools .

  cp -R solutions/01-saxpy solutions/$lab
  cp -R tests/harness/01-saxpy tests/harness/$lab
  echo "# A seventh lab" >labs/$lab/README.md
  printf '%s\n' "LAB=$lab" PROGRAM=saxpy "load harness/steps" \
    '@test "step 1 (7 points): it computes" { judge saxpy 1000; }' >tests/$lab.bats
  echo 'override = [{ student = "somebody", lab = 7, points = 1 }]' >>course.toml

  run -0 make test SUBMISSION=solutions/$lab LAB=seventh
  assert_equal "${lines[-1]}" "score: 7/7"
  run -0 make handout
  run -0 unzip -Z1 build/handout.zip
  assert_says cuda-labs/{labs/$lab/saxpy.cpp,tests/$lab.bats,tests/harness/$lab/hints.md}
  run -0 unzip -p build/handout.zip cuda-labs/course.toml
  refute_says somebody
}

// What `make profile` calls, before and after the program has run:
//   cuda-profile constants CARD_FILE    prints what the simulator takes as CUDA_SIM_CARD
//   cuda-profile text|json CARD_FILE REPORT [TIMES LAST]
//   cuda-profile incomplete REPORT
// TIMES holds the launches' times on a GPU, if it exists; LAST keeps the last profile.
// The second form fails with 1 if the program's own results are incomplete, for want of blocks.
// The third succeeds in just that case.
#include <iostream>

#include "core/error.h"
#include "core/files.h"
#include "core/interrupt.h"
#include "core/process.h"
#include "profile/changes.h"
#include "profile/text_report.h"

namespace cudalabs::profile {
namespace {

/// Nobody has held the model against a card that a user calibrates, so the default card's error
/// stands.
Accuracy accuracy_for(const Card& card) {
  const fs::path programs = fs::read_symlink("/proc/self/exe").parent_path();
  return card.accuracy ? *card.accuracy
                       : Card(programs / "../../tools/profile/cards/h100.json").accuracy.value();
}

bool is_incomplete(const Run& run) { return run.is_sampled() && !run.has_findings; }

int carry_out(const Strings& words) {
  if (words.size() == 2 && words[0] == "constants") {
    std::cout << Card(words[1]).for_simulator() << '\n';
    return 0;
  }
  if (words.size() == 2 && words[0] == "incomplete")
    return is_incomplete(read_run(words[1])) ? 0 : 1;
  if (words.size() != 3 && words.size() != 5)
    throw Error("call it through make profile");
  const Card card(words[1]);
  Run run = read_run(words[2]);
  if (words.size() == 5)
    add_measured_times(run, words[3]);
  Json profile = profile_of(run, card, accuracy_for(card));
  if (words.size() == 5)
    compare_with_last(profile, words[4]);
  std::cout << (words[0] == "json"
                    ? dump(profile) + "\n"
                    : text_report(profile, environment_variable("CUDA_LABS_GPU_NOTE")));
  return is_incomplete(run) ? 1 : 0;
}

}  // namespace
}  // namespace cudalabs::profile

int main(int argc, char** argv) {
  return cudalabs::run_main("make profile", [&] {
    return cudalabs::profile::carry_out({argv + 1, argv + argc});
  });
}

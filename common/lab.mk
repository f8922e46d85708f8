# What every lab's Makefile shares. Set PROGRAM, include this file, then write the rules that build
# $(PROGRAM) with plain nvcc and g++ commands.
#
#   make                     builds the program
#   make run                 runs it, or explains a failed build; takes ARGS=, DEVICE= and PROFILE=1
#   make run FILE=x.cu       builds and runs that file instead; so do make picture, trace and profile
#   make clean               removes what was built, and the files that CLEAN names
#   make check, hint, ...    as in the course's top folder, for this lab
#
# For the rules, CUDA_INCLUDE and CUDA_LIB are the toolkit's header and library folders. Code that
# includes cublas_check.h is compiled with CUBLAS_FLAGS and linked with CUBLAS_LIBS.

COMMON := $(patsubst %/,%,$(dir $(lastword $(MAKEFILE_LIST))))
course_targets := check hint watch progress solution reset undo submit explain picture doctor \
    compile-commands trace profile

include $(COMMON)/literal.mk
# A FILE from the user, unlike one that the lab's Makefile sets, takes the lab's place.
other_file := $(if $(filter-out file,$(origin FILE)),$(if $(strip $(value FILE)),yes))
course_targets += $(if $(other_file),run)
ifneq ($(filter-out clean $(course_targets),$(or $(MAKECMDGOALS),build)),)
NEEDED_GROUPS := cuda
include $(COMMON)/toolkit/env.mk
endif

# The library is opened, since it may be a link to a place that a sandbox has closed.
CUBLAS_LIBS = $(shell true 2>/dev/null <$(call shell_quote,$(CUDA_LIB))/libcublas.so && echo -lcublas)
CUBLAS_FLAGS = $(if $(CUBLAS_LIBS),,-DWITHOUT_CUBLAS)

.DEFAULT_GOAL := $(PROGRAM)
.DELETE_ON_ERROR:
.PHONY: run clean $(course_targets)

# A changed flag or header rebuilds everything, so that an old object never hides a fix. Naming the
# objects as targets extends this to those that a pattern rule builds.
.EXTRA_PREREQS := $(firstword $(MAKEFILE_LIST)) $(wildcard $(COMMON)/*.h) \
    $(shell $(COMMON)/included-files)
$(wildcard *.o */*.o):

export ARGS
ifeq ($(other_file),)
ifneq ($(filter run,$(MAKECMDGOALS)),)
# The rules for the program's objects inherit this.
$(PROGRAM): .SHELLFLAGS = $(COMMON)/explain/recipe $(SHELL) -c
endif
# Under make profile, a program that fails because only a sample of its blocks ran is no error.
unless_sampled = || { status=$$?; "$$CUDA_LABS_PROFILER" incomplete "$$CUDA_SIM_REPORT" || exit $$status; }
run: $(PROGRAM)
	@set -f; $(COMMON)/run ./$(PROGRAM) $$ARGS $(if $(value CUDA_LABS_PROFILER),$(unless_sampled))
endif

clean:
	rm -f $(PROGRAM) *.o *.a *.d $(CLEAN)

$(course_targets):
	@$(if $(and $(other_file),$(filter run picture trace profile,$@)),export CUDA_LABS_FOLDER="$$PWD", \
	    export LAB="$${LAB:-$(if $(filter picture trace profile,$@),$$PWD,$${PWD##*/})}"); \
	case "$$LOG" in ""|-|/*) ;; *) LOG="$$PWD/$$LOG";; esac; \
	case "$$OUT" in ""|/*) ;; *) OUT="$$PWD/$$OUT";; esac; \
	$(MAKE) --no-print-directory -C $(COMMON)/.. $@

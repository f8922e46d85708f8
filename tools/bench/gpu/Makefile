# Builds the GPU benchmarks into build/bench/gpu/: the programs, and as LAB/NAME.so the versions of a
# lab that they load. The kernels called "ours" come from solutions/.
TOOL_GROUPS = cuda
include ../../toolchain.mk

OBJ := $(BUILD)/bench/gpu/$(CUDA_VERSION)-sm$(CUDA_LABS_GPU)
SOLUTIONS := $(wildcard $(ROOT)/solutions)
# The card's own architecture, by which CUB and Thrust choose their tuning. Without it they run
# their code for sm_75, and lose by more than is fair.
ARCH := -arch=sm_$(or $(CUDA_LABS_GPU),90)
CUBLAS := $(shell test -f "$$CUDA_LIB/libcublas.so" && echo -lcublas)
LAB_FLAGS := $(ARCH) -std=c++17 -O2 $(if $(CUBLAS),,-DWITHOUT_CUBLAS)
FLAGS := $(LAB_FLAGS) -Xcompiler -Wall,-Wextra $(if $(WERROR),-Xcompiler $(WERROR))
PROGRAMS := $(shell awk '!/^\#/ { print $$1 }' works)

vpath %.cu $(addprefix $(SOLUTIONS)/,01-saxpy 04-reduction 04-reduction/ladder 06-cub-device)

ifneq ($(SOLUTIONS),)
FLAGS += -DHAVE_SOLUTIONS -I$(SOLUTIONS)
$(OBJ)/sum: $(OBJ)/ladder.o $(OBJ)/reduce.o
endif

.PHONY: folder always
folder:
	@echo $(patsubst $(ROOT)/%,%,$(OBJ))

$(OBJ)/saxpy: $(OBJ)/saxpy_tuned.o
$(addprefix $(OBJ)/,saxpy transpose matmul matmul-half): LIBRARIES := $(CUBLAS)
$(OBJ)/scan: $(OBJ)/block_scan.o $(OBJ)/scan_in_kernel.o
$(OBJ)/scan_in_kernel.o $(OBJ)/launch.o $(OBJ)/rows.o: FLAGS += -rdc=true
$(OBJ)/entries.o: FLAGS += -Xcompiler -fPIC

$(addprefix $(OBJ)/,$(PROGRAMS)): %: %.o $(addprefix $(OBJ)/,race.o stopwatch.o versions.o)
	@nvcc $(ARCH) $^ $(LIBRARIES) -ldl -o $@

define compile
$(call progress,compiling $(<F))
@mkdir -p $(@D)
@nvcc $(FLAGS) -c $< -o $@
endef
$(OBJ)/%.o: %.cu $(wildcard *.h) Makefile
	$(compile)
$(OBJ)/%.o: %.cpp $(wildcard *.h) Makefile
	$(compile)

# Makes a version of the sources in the folder $1, whatever their names, less those that are programs.
define link_version
$(call progress,compiling $(notdir $(@D)): $(basename $(@F)))
@mkdir -p $(@D)
@find $1 -maxdepth 1 \( -name '*.cu' -o -name '*.cpp' \) ! -exec grep -qw 'int main' {} \; \
    -exec nvcc $(LAB_FLAGS) -shared -Xcompiler -fPIC -o $@ $(OBJ)/entries.o {} +
endef

.SECONDEXPANSION:
$(OBJ)/%/yours.so: $(OBJ)/entries.o always
	@rm -f $@
	$(call link_version,$(ROOT)/labs/$*)

# The command of tests/harness/ that writes the version $2 of the lab $1 into a folder.
write_version = $(strip \
    $(if $(filter starter step-%,$2),stage $1 $(subst starter,0,$(2:step-%=%)), \
    $(if $(filter ours,$2),$(if $(call is_tuned,$1),variant $1 tuned,stage $1 last), \
    variant $1 $(basename $(notdir $(wildcard $(SOLUTIONS)/$1/variants/*-$2.patch))))))
is_tuned = $(if $(filter 7%,$(CUDA_LABS_GPU)),,$(wildcard $(SOLUTIONS)/$1/tuned))

$(OBJ)/%.so: $(OBJ)/entries.o $$(wildcard $(ROOT)/.starters/$$(*D)/* \
    $$(addprefix $(ROOT)/solutions/$$(*D)/,*.* steps/* tuned/* variants/*))
	@rm -rf $(basename $@)
	@$(ROOT)/tests/harness/$(call write_version,$(*D),$(*F)) $(basename $@) >/dev/null
	$(call link_version,$(basename $@))

# TORCH is the folder of Python's package. Nothing of libtorch_cuda is called by name.
$(OBJ)/%/torch.so: torch.cpp $(OBJ)/entries.o
	$(call progress,compiling $<)
	@mkdir -p $(@D)
	@g++ -std=c++20 -O2 -shared -fPIC -isystem "$$TORCH/include" $^ -o $@ -L"$$TORCH/lib" \
	    -Wl,-rpath,"$$TORCH/lib" -Wl,--no-as-needed -ltorch_cuda -ltorch_cpu -lc10

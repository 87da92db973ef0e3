// The checks of hardware meet a made-up /sys and /dev.

#include "harness/judge/setup/machine.hpp"

#include <unistd.h>

#include "tests/harness/setup/fake_machine.hpp"

namespace clbench::testing {
namespace {

void add_card(const FakeMachine& machine, const std::string& vendor, const std::string& module,
              const std::string& kind = "0x030000") {
  const std::string device = "sys/bus/pci/devices/" + vendor + '/';
  machine.write(device + "class", kind + '\n');
  machine.write(device + "vendor", vendor + '\n');
  machine.write(device + "device", "0x1234\n");
  machine.write(device + "drm/renderD128/dev", "");
  machine.must("rm -f " + device + "driver");
  if (!module.empty()) machine.must("ln -s ../../drivers/" + module + ' ' + device + "driver");
}

TEST(DoctorGpus, AGpuWithNoDriverGetsItsPackageAndOtherCardsAreIgnored) {
  FakeMachine machine;
  machine.add_driver("cpu");
  add_card(machine, "0x1a03", "ast");
  add_card(machine, "0x8086", "intel_vpu", "0x120000");
  add_card(machine, "0x10de", "vfio-pci");
  EXPECT_THAT(machine.examine(), IsEmpty());
  add_card(machine, "0x8086", "i915");
  machine.write("dev/dri/renderD128", "");
  machine.write("etc/os-release", "ID=manjaro\nID_LIKE=arch\n");
  ASSERT_THAT(machine.examine(), ElementsAre("warning gpu-without-driver"));
  EXPECT_THAT(machine.findings[0].remedy, HasSubstr("pacman -S intel-compute-runtime"));
  machine.add_driver("intel", "gpu=0x8086\nneeds=NEWER_CARD", "lib/libigdrcl.so");
  EXPECT_THAT(machine.examine(), ElementsAre("warning gpu-unsupported"));
  EXPECT_THAT(machine.examine({{"NEWER_CARD", "1"}}), IsEmpty());
}

TEST(DoctorGpus, FollowsAnNvidiaCardFromItsModuleToItsNodes) {
  FakeMachine machine;
  machine.add_driver("nvidia", "gpu=0x10de\nnode=" + machine.at("ready"),
                     "lib/libnvidia-opencl.so.550.54.14");
  add_card(machine, "0x10de", "nouveau");
  EXPECT_THAT(machine.examine(), ElementsAre("error kernel-module-missing"));
  add_card(machine, "0x10de", "nvidia");
  machine.write("sys/module/nvidia/version", "535.161.07\n");
  ASSERT_THAT(machine.examine(), ElementsAre("error kernel-module-mismatch"));
  EXPECT_THAT(machine.findings[0].message, ::testing::ContainsRegex("535.161.07.*550.54.14"));
  machine.write("sys/module/nvidia/version", "550.54.14\n");
  machine.must("mkdir dev; touch dev/nvidiactl dev/nvidia3");
  ASSERT_THAT(machine.examine(), ElementsAre("error device-node-missing"));
  EXPECT_THAT(machine.findings[0].message, HasSubstr("/dev/nvidia-uvm"));
  machine.must("touch dev/nvidia-uvm ready");
  EXPECT_THAT(machine.examine(), IsEmpty());
}

TEST(DoctorGpus, SaysHowToLetAGpuIntoEachSandbox) {
  FakeMachine machine;
  machine.add_driver("amd", "gpu=0x1002\nnode=" + machine.at("dev/kfd"), "lib/libamdocl64.so");
  add_card(machine, "0x1002", "amdgpu");
  machine.write("dev/dri/renderD128", "");
  machine.write(".dockerenv", "");
  ASSERT_THAT(machine.examine(), ElementsAre("error device-hidden"));
  EXPECT_THAT(machine.findings[0].remedy, HasSubstr("docker run --device /dev/kfd"));
  ASSERT_THAT(machine.examine({{"FLATPAK_ID", "org.a.B"}}), ElementsAre("error device-hidden"));
  EXPECT_THAT(machine.findings[0].remedy, HasSubstr("--device=all org.a.B"));
}

TEST(DoctorGpus, ANodeThatTheUserMayNotOpenIsFound) {
  const FakeMachine machine;
  add_card(machine, "0x8086", "i915");
  machine.must("mkdir -p dev/dri; touch dev/dri/renderD128; chmod -R a+rX .; chmod 060 dev/dri/*");
  // Root may open anything.
  const bool is_root = geteuid() == 0;
  if (is_root) machine.must("chgrp video dev/dri/*");
  ASSERT_TRUE(!is_root || seteuid(65534) == 0);
  setup::Facts facts{.machine = setup::examine_machine(machine.path(), setup::read_known(), {})};
  ASSERT_TRUE(!is_root || seteuid(0) == 0);
  facts.loader.file = "libOpenCL.so.1";
  facts.drivers.push_back({.library = "libigdrcl.so",
                           .registered = true,
                           .known = setup::read_known().driver_of("libigdrcl.so")});
  const auto findings = setup::findings_in(facts);
  ASSERT_EQ(findings.size(), 1U);
  EXPECT_EQ(findings[0].kind, "device-permission");
  EXPECT_THAT(findings[0].remedy, HasSubstr(is_root ? "sudo usermod -aG video" : "usermod -aG"));
}

TEST(DoctorGpus, WslIsRecognised) {
  FakeMachine machine;
  machine.add_driver("cpu");
  machine.write("dev/dxg", "");
  EXPECT_THAT(machine.examine(), ElementsAre("warning wsl-without-driver"));
}

}  // namespace
}  // namespace clbench::testing

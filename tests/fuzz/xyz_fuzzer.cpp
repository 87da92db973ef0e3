#include <cmath>
#include <cstdint>
#include <cstdlib>

#include "support/error.hpp"
#include "workloads/afm/xyz.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace clbench;
  try {
    const workloads::afm::Sample sample =
        workloads::afm::parse_xyz({reinterpret_cast<const char*>(data), size}, "f.xyz");
    if (sample.atoms.empty()) std::abort();
    for (const workloads::afm::Atom& atom : sample.atoms) {
      const double sum = atom.position[0] + atom.position[1] + atom.position[2] + atom.charge;
      if (!std::isfinite(sum) || atom.element.radius <= 0) std::abort();
    }
  } catch (const InputError& error) {
    if (!std::string_view(error.what()).starts_with("f.xyz:")) std::abort();
  }
  return 0;
}

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "workloads/fft/passes.hpp"
#include "workloads/propagate/pipeline.hpp"

namespace clbench::workloads::xray {
namespace {

using Radices = std::vector<std::size_t>;

/// The fewest passes with no radix above 2^`most_bits`, and those as even as they can be.
/// Powers of two come last, where the stride is shortest and the padding suits them.
Radices tuned_radices(std::size_t n, std::size_t most_bits) {
  Radices radices;
  for (const std::size_t prime : {5, 3}) {
    for (; n % prime == 0; n /= prime) radices.push_back(prime);
  }
  std::size_t bits = std::countr_zero(n);
  for (std::size_t passes = divide_up(bits, most_bits); passes > 0; --passes) {
    radices.push_back(std::size_t{1} << bits / passes);
    bits -= bits / passes;
  }
  return radices;
}

/// PASSES, as kernels/fft_filter.cl takes it.
std::string passes_macro(std::size_t n, const Radices& radices) {
  std::string splits;
  std::string merges;
  for (std::size_t span = n, pass = 0; pass + 1 < radices.size(); span /= radices[pass++]) {
    splits += fmt::format("SPLIT({}, {}) ", radices[pass], span);
    merges.insert(0, fmt::format(" MERGE({}, {})", radices[pass], span));
  }
  return fmt::format("#define PASSES {}FILTER({}){}\n", splits, radices.back(), merges);
}

/// Each pass's twiddles, laid out so that neighbouring butterflies read neighbouring entries.
std::vector<Complex> pass_twiddles(std::size_t span, const Radices& radices) {
  std::vector<Complex> twiddles;
  for (const std::size_t radix : radices) {
    for (std::size_t q = 1; q < radix; ++q) {
      for (std::size_t j = 0; j < span / radix; ++j) twiddles.push_back(root_of_unity(q * j, span));
    }
    span /= radix;
  }
  return twiddles;
}

/// The frequency of value q of the FILTER's butterfly b, at [q][b].
std::vector<std::size_t> filter_order(std::size_t n, const Radices& radices) {
  std::vector<std::size_t> order(n);
  for (std::size_t position = 0; position < n; ++position) {
    std::size_t frequency = 0;
    std::size_t span = n;
    for (const std::size_t radix : radices) {
      frequency += position % span / (span / radix) * (n / span);
      span /= radix;
    }
    order[position % radices.back() * (n / radices.back()) + position / radices.back()] = frequency;
  }
  return order;
}

/// How the lines of the image are shared out.
struct LineLayout {
  Radices radices;
  std::string file;
  std::string options;
  std::size_t group = 1;
  std::size_t first_groups = 0;
  std::size_t second_groups = 0;
  std::size_t wave_lines = 0;
  std::size_t scratch_values = 1;
};

LineLayout cpu_layout(const Pipeline& pipeline) {
  const std::size_t n = pipeline.experiment.n;
  const std::size_t lanes = vector_lanes(pipeline.type, pipeline.device);
  const std::size_t strips = divide_up(n, lanes);
  // More work-items than cores, so that a core that is held up does not hold up the rest.
  const std::size_t workers = std::min(strips, std::size_t{4} * pipeline.device.compute_units);
  return {.radices = tuned_radices(n, 3),
          .file = "propagate_cpu.cl",
          .options = fmt::format("-DLANES={}", lanes),
          .first_groups = strips,
          .second_groups = workers,
          .wave_lines = strips * lanes,
          .scratch_values = workers * strips * lanes * lanes};
}

LineLayout gpu_layout(const Pipeline& pipeline) {
  const std::size_t n = pipeline.experiment.n;
  const std::size_t group = group_size(pipeline.device, std::clamp<std::size_t>(n / 16, 32, 256));
  const bool fits = (n + n / 16) * 2 * size_of(pipeline.type) < pipeline.device.local_memory;
  return {.radices = tuned_radices(n, 4),
          .file = "propagate_gpu.cl",
          .options = fmt::format("-DGROUP={}{}", group, fits ? " -DLOCAL_LINE" : ""),
          .group = group,
          .first_groups = n,
          .second_groups = n,
          .wave_lines = n,
          .scratch_values = fits ? 1 : n * n};
}

}  // namespace

bool tunable(std::size_t n) { return fft_radices(n).back() <= 5; }

void add_tuned_steps(Plan& plan, const Pipeline& pipeline, Shape shape) {
  const std::size_t n = pipeline.experiment.n;
  const LineLayout layout = shape == Shape::cpu ? cpu_layout(pipeline) : gpu_layout(pipeline);
  Program program = real_program(
      pipeline.type, {"propagate_optics.cl", "fft_butterflies.cl", "fft_filter.cl", layout.file},
      fmt::format("-DN={} {}", n, layout.options));
  program.source.insert(0, passes_macro(n, layout.radices));
  plan.programs = {program};

  const std::size_t complex_bytes = 2 * size_of(pipeline.type);
  const BufferId wave = plan.add({"wave", layout.wave_lines * n * complex_bytes});
  const BufferId scratch = plan.add({"scratch", layout.scratch_values * complex_bytes});
  const BufferId twiddles =
      plan.add(complex_table("twiddles", pipeline.type, pass_twiddles(n, layout.radices)));
  const FresnelTable table(plan, pipeline, filter_order(n, layout.radices));

  for (const Energy& energy : pipeline.experiment.energies) {
    plan.steps.emplace_back(table.launch(pipeline, energy));
    plan.steps.emplace_back(
        linear_launch("transmit_and_filter",
                      pipeline.with_sphere({wave, scratch, twiddles, table.factors()}, energy),
                      layout.first_groups * layout.group, layout.group));
    plan.steps.emplace_back(
        linear_launch("filter_and_detect",
                      pipeline.with_weight(
                          {wave, scratch, twiddles, table.factors(), pipeline.intensity}, energy),
                      layout.second_groups * layout.group, layout.group));
  }
}

}  // namespace clbench::workloads::xray

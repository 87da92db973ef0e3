#include <numeric>

#include "workloads/fft/passes.hpp"
#include "workloads/propagate/pipeline.hpp"
#include "workloads/real.hpp"

namespace clbench::workloads::xray {
namespace {

/// One buffer of complex numbers, or one of real and one of imaginary parts.
using Wave = std::vector<BufferId>;

/// The kernel takes the wave and the image's side, and then `rest`.
void on_pixels(Plan& plan, const Pipeline& pipeline, std::string kernel, const Wave& wave,
               const std::vector<Argument>& rest) {
  const std::size_t n = pipeline.experiment.n;
  const std::size_t group = group_size(pipeline.device, 64);
  std::vector<Argument> arguments(wave.begin(), wave.end());
  arguments.emplace_back(uint_value(n));
  arguments.insert(arguments.end(), rest.begin(), rest.end());
  plan.steps.emplace_back(Launch{.kernel = std::move(kernel),
                                 .arguments = std::move(arguments),
                                 .global = {round_up(n, group), n},
                                 .local = {group, 1}});
}

FresnelTable ordered_table(Plan& plan, const Pipeline& pipeline) {
  std::vector<std::size_t> order(pipeline.experiment.n);
  std::iota(order.begin(), order.end(), 0);
  return {plan, pipeline, order};
}

void add_propagator(Plan& plan, const Pipeline& pipeline, const Energy& energy,
                    const FresnelTable& table, const Wave& spectrum) {
  plan.steps.emplace_back(table.launch(pipeline, energy));
  on_pixels(plan, pipeline, "apply_propagator", spectrum, {table.factors()});
}

}  // namespace

void add_plain_steps(Plan& plan, const Pipeline& pipeline, Transforms transforms) {
  const std::size_t n = pipeline.experiment.n;
  const bool propagates = pipeline.experiment.distance > 0;
  // For interleaved numbers clFFT writes invalid OpenCL C at some sizes, 1024 among them.
  const bool planar = transforms == Transforms::clfft;
  plan.programs = {real_program(pipeline.type, {"fft.cl", "propagate_optics.cl", "propagate.cl"},
                                planar ? "-DPLANAR" : "")};
  const std::size_t plane_bytes = n * n * size_of(pipeline.type);
  Wave wave = planar ? Wave{plan.add({"wave_re", plane_bytes}), plan.add({"wave_im", plane_bytes})}
                     : Wave{plan.add(pipeline.complex_image("wave"))};

  // In place, clFFT's kernels lack a global fence, and race.
  Wave spare;
  if (planar && propagates)
    spare = {plan.add({"spectrum_re", plane_bytes}), plan.add({"spectrum_im", plane_bytes})};

  std::optional<FresnelTable> table;
  std::optional<PlainFft> fft;
  if (propagates) table = ordered_table(plan, pipeline);
  if (propagates && !planar)
    fft = PlainFft(plan, pipeline.type, {n, n}, group_size(pipeline.device));
  const auto transform = [&](Direction direction) {
    if (fft) return fft->transform(plan, wave[0], direction);
    plan.steps.emplace_back(LibraryCall{"clfft_2d",
                                        {wave[0], wave[1], spare[0], spare[1]},
                                        {{"n", n},
                                         {"bits", 8 * size_of(pipeline.type)},
                                         {"inverse", direction == Direction::inverse ? 1 : 0}}});
    std::swap(wave, spare);
  };

  for (const Energy& energy : pipeline.experiment.energies) {
    on_pixels(plan, pipeline, "transmit", wave, pipeline.with_sphere({}, energy));
    if (table) {
      transform(Direction::forward);
      add_propagator(plan, pipeline, energy, *table, wave);
      transform(Direction::inverse);
    }
    on_pixels(plan, pipeline, "detect", wave, pipeline.with_weight({pipeline.intensity}, energy));
  }
}

void add_stage_dumps(Plan& plan, const Pipeline& pipeline) {
  const Energy& energy = pipeline.experiment.energies.back();
  Buffer stage = pipeline.complex_image("transmission");
  stage.output = true;
  const BufferId transmission = plan.add(stage);
  on_pixels(plan, pipeline, "transmit", {transmission}, pipeline.with_sphere({}, energy));

  stage.name = "propagator";
  stage.contents = Literal{real_bytes(pipeline.type, {1, 0})};
  stage.reset = true;
  const BufferId propagator = plan.add(stage);
  add_propagator(plan, pipeline, energy, ordered_table(plan, pipeline), {propagator});
}

}  // namespace clbench::workloads::xray

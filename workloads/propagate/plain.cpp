#include <numeric>

#include "workloads/dump/npy.hpp"
#include "workloads/fft/passes.hpp"
#include "workloads/propagate/pipeline.hpp"
#include "workloads/real.hpp"

namespace clbench::xray {
namespace {

Launch pixel_launch(const Pipeline& pipeline, std::string kernel, std::vector<Argument> arguments) {
  const std::size_t n = pipeline.experiment.n;
  const std::size_t group = group_size(pipeline.device, 64);
  return {.kernel = std::move(kernel),
          .arguments = std::move(arguments),
          .global = {round_up(n, group), n},
          .local = {group, 1}};
}

FresnelTable ordered_table(Plan& plan, const Pipeline& pipeline) {
  std::vector<std::size_t> order(pipeline.experiment.n);
  std::iota(order.begin(), order.end(), 0);
  return {plan, pipeline, order};
}

void add_transmission(Plan& plan, const Pipeline& pipeline, const Energy& energy, BufferId wave) {
  const Value n = uint_value(pipeline.experiment.n);
  plan.steps.emplace_back(
      pixel_launch(pipeline, "transmit", pipeline.with_sphere({wave, n}, energy)));
}

void add_propagator(Plan& plan, const Pipeline& pipeline, const Energy& energy,
                    const FresnelTable& table, BufferId spectrum) {
  const Value n = uint_value(pipeline.experiment.n);
  plan.steps.emplace_back(table.launch(pipeline, energy));
  plan.steps.emplace_back(
      pixel_launch(pipeline, "apply_propagator", {spectrum, table.factors(), n}));
}

}  // namespace

void add_plain_steps(Plan& plan, const Pipeline& pipeline, Transforms transforms) {
  const std::size_t n = pipeline.experiment.n;
  const bool propagates = pipeline.experiment.distance > 0;
  plan.programs = {real_program(pipeline.type, {"fft.cl", "propagate_optics.cl", "propagate.cl"})};
  BufferId wave = plan.add(pipeline.complex_image("wave"));

  std::optional<FresnelTable> table;
  std::optional<PlainFft> fft;
  if (propagates) table = ordered_table(plan, pipeline);
  if (propagates && transforms == Transforms::plain) {
    fft = PlainFft(plan, pipeline.type, {n, n}, group_size(pipeline.device));
  }
  const auto transform = [&](Direction direction) {
    if (fft) return fft->transform(plan, wave, direction);
    plan.steps.emplace_back(LibraryCall{"clfft_2d",
                                        {wave},
                                        {{"n", n},
                                         {"bits", 8 * size_of(pipeline.type)},
                                         {"inverse", direction == Direction::inverse ? 1 : 0}}});
  };

  for (const Energy& energy : pipeline.experiment.energies) {
    add_transmission(plan, pipeline, energy, wave);
    if (table) {
      transform(Direction::forward);
      add_propagator(plan, pipeline, energy, *table, wave);
      transform(Direction::inverse);
    }
    plan.steps.emplace_back(
        pixel_launch(pipeline, "detect",
                     pipeline.with_weight({wave, pipeline.intensity, uint_value(n)}, energy)));
  }
}

void add_stage_dumps(Plan& plan, const Pipeline& pipeline) {
  const Energy& energy = pipeline.experiment.energies.back();
  Buffer stage = pipeline.complex_image("transmission");
  stage.output = true;
  const BufferId transmission = plan.add(stage);
  add_transmission(plan, pipeline, energy, transmission);

  stage.name = "propagator";
  stage.contents = Literal{real_bytes(pipeline.type, {1, 0})};
  stage.reset = true;
  const BufferId propagator = plan.add(stage);
  add_propagator(plan, pipeline, energy, ordered_table(plan, pipeline), propagator);

  plan.check.dump = [=, dump_intensity = plan.check.dump, type = pipeline.type,
                     n = pipeline.experiment.n](const Outputs& outputs,
                                                const std::filesystem::path& folder) {
    dump_intensity(outputs, folder);
    write_npy(folder / "transmission.npy", type, {n, n, 2},
              outputs.view<std::uint8_t>(transmission));
    write_npy(folder / "propagator.npy", type, {n, n, 2}, outputs.view<std::uint8_t>(propagator));
  };
}

}  // namespace clbench::xray

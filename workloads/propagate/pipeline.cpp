#include "workloads/propagate/pipeline.hpp"

#include "workloads/fft/passes.hpp"
#include "workloads/real.hpp"

namespace clbench::workloads::xray {

Buffer Pipeline::complex_image(std::string name) const {
  return {std::move(name), 2 * experiment.n * experiment.n * size_of(type)};
}

std::vector<Argument> Pipeline::with_sphere(std::vector<Argument> first,
                                            const Energy& energy) const {
  const Optics optics = optics_of(experiment, energy);
  const double limit = experiment.squared_radius() - 0.5;
  const double whole = std::floor(limit);
  first.insert(first.end(), {Value{bytes_of(static_cast<std::int32_t>(whole))},
                             real_value(type, {limit - whole}),
                             real_value(type, {optics.attenuation, optics.phase_lag})});
  return first;
}

std::vector<Argument> Pipeline::with_weight(std::vector<Argument> first,
                                            const Energy& energy) const {
  // The transforms are unscaled, which leaves the wave n^2 times too large.
  const double gain =
      experiment.distance > 0 ? static_cast<double>(experiment.n * experiment.n) : 1;
  first.insert(first.end(), {real_value(type, {energy.weight / (gain * gain)}),
                             uint_value(&energy == experiment.energies.data() ? 0 : 1)});
  return first;
}

FresnelTable::FresnelTable(Plan& plan, const Pipeline& pipeline,
                           const std::vector<std::size_t>& order) {
  const std::size_t n = order.size();
  std::vector<std::int32_t> frequencies(n);
  for (std::size_t i = 0; i < n; ++i) frequencies[i] = signed_index(order[i], n);
  frequencies_ =
      plan.add({"frequencies", n * sizeof(std::int32_t), Literal{bytes_of_each(frequencies)}});
  factors_ = plan.add({"factors", 2 * n * size_of(pipeline.type)});
}

Launch FresnelTable::launch(const Pipeline& pipeline, const Energy& energy) const {
  const std::size_t n = pipeline.experiment.n;
  const Optics optics = optics_of(pipeline.experiment, energy);
  return linear_launch("fresnel_factors",
                       {factors_, frequencies_, uint_value(n), ulong_value(optics.chirp),
                        real_value(pipeline.type, {optics.damping})},
                       n, group_size(pipeline.device, 64));
}

}  // namespace clbench::workloads::xray

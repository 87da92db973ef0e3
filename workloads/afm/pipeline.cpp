#include "workloads/afm/pipeline.hpp"

#include <fmt/format.h>

#include "workloads/afm/correlation.hpp"
#include "workloads/afm/relaxation.hpp"
#include "workloads/fft/passes.hpp"
#include "workloads/kernel_source.hpp"

namespace clbench::workloads::afm {
namespace {

/// A uint4 of the counts and their product.
Value counts_value(const Counts& n) {
  const std::array<std::size_t, 4> parts{n[0], n[1], n[2], n[0] * n[1] * n[2]};
  return {bytes_of_each(std::vector<std::uint32_t>(parts.begin(), parts.end()))};
}

std::vector<double> source_table(const Pairs& pairs) {
  std::vector<double> table;
  for (const Source& source : pairs.sources) {
    const double sixth = source.squared_contact * source.squared_contact * source.squared_contact;
    table.insert(table.end(), {source.position[0], source.position[1], source.position[2],
                               source.charge, source.squared_contact, source.depth,
                               source.depth * sixth * sixth, 2 * source.depth * sixth});
  }
  return table;
}

class StepWriter {
 public:
  StepWriter(Plan& plan, const Setup& setup, const Pairs& pairs, const DeviceFacts& device)
      : plan_(plan),
        setup_(setup),
        pairs_(pairs),
        device_(device),
        type_(pairs.type),
        n_(counts_value(setup.grid.n)),
        units_(real_value(type_, {1 / pairs.step, 1 / pairs.step, 1 / pairs.step, 1})),
        field_(output("field", 4 * setup.grid.nodes())),
        atoms_(plan.add(real_table("atoms", type_, source_table(pairs)))) {
    plan.programs = {real_program(type_, {"afm_field.cl"})};
  }

  std::string sum_pairs(std::optional<Shape> tuned) {
    std::vector<Argument> arguments{field_, atoms_, uint_value(pairs_.sources.size()), n_, units_};
    if (pairs_.damped) {
      on_nodes("dispersion_field", arguments);
      return "dispersion_field";
    }
    std::vector<double> tip;
    for (const TipCharge& charge : pairs_.charges)
      tip.insert(tip.end(), {charge.offset, charge.charge});
    if (tip.empty()) tip = {0, 0};
    arguments.insert(arguments.end(), {real_value(type_, {pairs_.softening}),
                                       plan_.add(real_table("tip", type_, tip))});
    if (tuned) return sum_pairs_tuned(*tuned, arguments);
    arguments.emplace_back(uint_value(pairs_.charges.size()));
    on_nodes("force_field", arguments);
    return "force_field";
  }

  void add_correlations() {
    const Grid& grid = setup_.grid;
    include("fft.cl");
    include("afm_correlation.cl");
    PlainFft fft(plan_, type_, {grid.n.begin(), grid.n.end()}, group_size(device_));
    BufferId sample = plan_.add({"sample_array", 2 * grid.nodes() * size_of(type_)});
    BufferId tip = plan_.add({"tip_array", 2 * grid.nodes() * size_of(type_)});

    const auto correlate = [&](const std::string& name, double factor) {
      const double scale =
          factor * grid.step * grid.step * grid.step / static_cast<double>(grid.nodes());
      fft.transform(plan_, sample, Direction::forward);
      fft.transform(plan_, tip, Direction::forward);
      on_nodes("correlate_spectra", {sample, tip, n_, real_value(type_, {scale})});
      fft.transform(plan_, sample, Direction::inverse);

      on_nodes("add_term", {field_, output(name, 4 * grid.nodes()), sample, n_, units_});
    };

    const Multipole pole = scaled_multipole(setup_);
    on_nodes("sample_potential", {sample, n_, atoms_, uint_value(setup_.atoms.size()),
                                  real_value(type_, {potential_softening(grid)})});
    on_nodes("tip_multipole",
             {tip, n_, real_value(type_, {pole.s, pole.pz, pole.dz2, grid.step / pole.sigma})});
    correlate("electrostatic", 1);
    if (setup_.model == Model::fdbm) {
      add_density(sample, sample_peaks(setup_, type_), false);
      add_density(tip, tip_peaks(setup_, type_), true);
      correlate("pauli", setup_.overlap.factor);
    }
  }

  void add_scan(const Scan& scan) {
    include("afm_scan.cl");
    const std::size_t points = scan.columns() * scan.n[2];
    const std::size_t shifts = scan.columns() * scan.df_heights();
    const BufferId fz = output("fz", points);
    const BufferId probe = output("probe", 4 * points);
    const BufferId df = output("df", shifts);
    const Vector first = in_steps(scan.first, setup_.grid.origin, 1, type_);
    const std::size_t group = group_size(device_, 32);
    plan_.steps.emplace_back(
        linear_launch("relax",
                      {fz, probe, field_, n_, counts_value(scan.n),
                       real_value(type_, {first[0], first[1], first[2], 0}),
                       real_value(type_, {scan.step[0], scan.step[1], scan.step[2], 0}),
                       real_value(type_, {scan.length, scan.k_rad / newtons_per_metre,
                                          scan.k_lat / newtons_per_metre, 1 / setup_.grid.step})},
                      scan.columns(), group));
    const BufferId weights = plan_.add(real_table("weights", type_, df_weights(scan)));
    plan_.steps.emplace_back(linear_launch(
        "frequency_shift", {df, fz, counts_value(scan.n), weights, uint_value(scan.df_steps - 1)},
        shifts, group));
  }

 private:
  BufferId output(const std::string& name, std::size_t values) {
    return plan_.add({.name = name, .bytes = values * size_of(type_), .output = true});
  }

  void include(std::string_view file) { plan_.programs[0].source += "\n" + kernel_source(file); }

  void on_nodes(std::string kernel, std::vector<Argument> arguments) {
    plan_.steps.emplace_back(linear_launch(std::move(kernel), std::move(arguments),
                                           setup_.grid.nodes(), group_size(device_, 128)));
  }

  std::string sum_pairs_tuned(Shape shape, std::vector<Argument> arguments) {
    const Counts& n = setup_.grid.n;
    const bool cpu = shape == Shape::cpu;
    // Each row holds four sums. A CPU with 16 floats to a register has 32 registers, and others 16.
    const std::size_t rows = cpu && device_.native_float_width < 16 ? 2 : 4;
    const std::size_t depth_items = cpu ? 1 : n[2];
    include("afm_field_tuned.cl");
    include(cpu ? "afm_field_cpu.cl" : "afm_field_gpu.cl");
    std::string& options = plan_.programs[0].options;
    options += fmt::format(" -DROWS={} -DCHARGES={}", rows, pairs_.charges.size());
    if (cpu) options += fmt::format(" -DLANES={}", vector_lanes(type_, device_));
    plan_.steps.emplace_back(linear_launch("force_field_tuned", std::move(arguments),
                                           n[0] * divide_up(n[1], rows) * depth_items,
                                           cpu ? 1 : group_size(device_, 128)));
    return "force_field_tuned";
  }

  void add_density(BufferId out, const std::vector<Peak>& peaks, bool of_tip) {
    std::vector<double> table;
    for (const Peak& peak : peaks) table.insert(table.end(), peak.begin(), peak.end());
    const BufferId centres =
        plan_.add(real_table(of_tip ? "tip_clouds" : "sample_clouds", type_, table));
    on_nodes("electron_density",
             {out, n_, centres, uint_value(peaks.size()),
              real_value(type_, {setup_.overlap.decay * setup_.grid.step}),
              real_value(type_, {setup_.overlap.exponent}), uint_value(of_tip ? 1 : 0)});
  }

  Plan& plan_;
  const Setup& setup_;
  const Pairs& pairs_;
  const DeviceFacts& device_;
  Scalar type_;
  Value n_;
  Value units_;  ///< turn a force for each step into one for each angstrom
  BufferId field_;
  BufferId atoms_;
};

}  // namespace

std::string add_steps(Plan& plan, const Setup& setup, const Pairs& pairs,
                      std::optional<Shape> tuned, const DeviceFacts& device) {
  StepWriter writer(plan, setup, pairs, device);
  std::string kernel = writer.sum_pairs(tuned);
  if (setup.model != Model::point_charges) writer.add_correlations();
  if (setup.scan) writer.add_scan(*setup.scan);
  return kernel;
}

}  // namespace clbench::workloads::afm

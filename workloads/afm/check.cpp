#include "workloads/afm/check.hpp"

#include <algorithm>
#include <cmath>
#include <memory>

#include "workloads/dump/npy.hpp"
#include "workloads/dump/png.hpp"
#include "workloads/real.hpp"

namespace clbench::workloads::afm {
namespace {

/// Seen from above, with y upwards.
Raster top_view(const Counts& n, const std::function<double(std::size_t column)>& value) {
  return {n[0], n[1],
          [=](std::size_t row, std::size_t x) { return value(x * n[1] + n[1] - 1 - row); }};
}

/// At the closest approach, where the contrast is sharpest.
Raster df_image(const Simulation& simulation, const Outputs& outputs) {
  const Scan& scan = simulation.setup.scan.value();
  const Reals df(outputs, simulation.results.scan.value().df, simulation.pairs.type);
  return top_view(scan.n, [df, heights = scan.df_heights()](std::size_t column) {
    return df[(column + 1) * heights - 1];
  });
}

/// The worst error in each column, if `compare(sink)` finds a mismatch.
template <class Compare>
std::optional<Picture> difference_of(const Counts& n, Compare compare) {
  if (!compare(ErrorSink{})) return std::nullopt;
  std::vector<double> worst(n[0] * n[1]);
  compare([&](std::size_t x, std::size_t y, double error) {
    worst[x * n[1] + y] = std::isnan(error) ? HUGE_VAL : std::max(worst[x * n[1] + y], error);
  });
  return difference_picture(top_view(n, [&](std::size_t column) { return worst[column]; }));
}

std::vector<Picture> pictures_of(const Simulation& simulation, const Outputs& outputs,
                                 const Reference& reference) {
  const Setup& setup = simulation.setup;
  std::vector<Picture> pictures;
  if (setup.scan) pictures.push_back(thumbnail("df", df_image(simulation, outputs)));
  auto difference = difference_of(setup.grid.n, [&](const ErrorSink& sink) {
    return compare_fields(simulation, outputs, reference, sink);
  });
  if (!difference && setup.scan) {
    difference = difference_of(setup.scan->n, [&](const ErrorSink& sink) {
      return compare_scan(simulation, outputs, sink);
    });
  }
  if (difference) pictures.push_back(*difference);
  return pictures;
}

void dump_outputs(const Simulation& simulation, const Outputs& outputs,
                  const std::filesystem::path& folder) {
  const auto write = [&](const std::string& name, BufferId buffer,
                         const std::vector<std::size_t>& shape) {
    write_npy(folder / (name + ".npy"), simulation.pairs.type, shape,
              outputs.view<std::uint8_t>(buffer));
  };
  const Counts& n = simulation.setup.grid.n;
  for (const FieldOutput& field : simulation.results.fields) {
    write(field.name, field.buffer, {n[0], n[1], n[2], 4});
  }
  if (!simulation.setup.scan) return;
  const Scan& scan = *simulation.setup.scan;
  const ScanOutputs& buffers = simulation.results.scan.value();
  write("fz", buffers.fz, {scan.n[0], scan.n[1], scan.n[2]});
  write("df", buffers.df, {scan.n[0], scan.n[1], scan.df_heights()});
  write_png(folder / "df.png", df_image(simulation, outputs));
}

Simulation simulation_of(const Parameters& parameters, const Plan& plan) {
  const Setup setup = setup_from(parameters);
  const auto buffer = [&](const char* name) { return plan.find(name).value(); };
  SimulationOutputs outputs;
  for (const char* term : {"electrostatic", "pauli"}) {
    if (plan.find(term)) outputs.fields.push_back({term, "add_term", buffer(term)});
  }
  outputs.fields.push_back({"field", parameters.text("kernel"), buffer("field")});
  if (setup.scan) outputs.scan = {buffer("fz"), buffer("probe"), buffer("df")};
  return {setup, Pairs(setup, real_type(parameters)), outputs};
}

class SimulationCheck : public Check {
 public:
  SimulationCheck(const Parameters& parameters, const Plan& plan)
      : simulation_(simulation_of(parameters, plan)) {}

  Reference reference() const override { return field_reference(simulation_); }

  std::optional<Mismatch> compare(const Outputs& outputs,
                                  const Reference& reference) const override {
    auto mismatch = compare_fields(simulation_, outputs, reference);
    return mismatch || !simulation_.setup.scan ? mismatch : compare_scan(simulation_, outputs);
  }

  std::vector<Picture> pictures(const Outputs& outputs, const Reference& reference) const override {
    return pictures_of(simulation_, outputs, reference);
  }

  void dump(const Outputs& outputs, const std::filesystem::path& folder) const override {
    dump_outputs(simulation_, outputs, folder);
  }

 private:
  Simulation simulation_;
};

}  // namespace

std::unique_ptr<Check> simulation_check(const Parameters& parameters, const Plan& plan) {
  return make_check<SimulationCheck>(parameters, plan);
}

}  // namespace clbench::workloads::afm

#include <algorithm>
#include <limits>
#include <numeric>

#include "plans/element_checker.hpp"
#include "workloads/afm/check.hpp"
#include "workloads/afm/correlation.hpp"
#include "workloads/real.hpp"

namespace clbench::workloads::afm {
namespace {

/// About half a second of the host's time, and a reference of 25 MB for each field.
constexpr std::size_t max_checked_pairs = std::size_t{1} << 24;
constexpr std::size_t max_checked_nodes = std::size_t{1} << 19;

/// A NodeValue in the reference, which holds one for each field of each checked node.
constexpr std::size_t record_size = 6;

void append_record(Reference& reference, const NodeValue& node) {
  reference.insert(reference.end(), node.value.begin(), node.value.end());
  reference.insert(reference.end(), {node.force_tolerance, node.energy_tolerance});
}

NodeValue record_at(const Reference& reference, std::size_t index) {
  const double* record = &reference.at(index * record_size);
  return {{record[0], record[1], record[2], record[3]}, record[4], record[5]};
}

void add_to(NodeValue& total, const NodeValue& term, Scalar type) {
  double force = 0;
  for (std::size_t part = 0; part < 4; ++part) {
    total.value[part] += term.value[part];
    if (part < 3) force = std::max(force, std::abs(total.value[part]));
  }
  total.force_tolerance += term.force_tolerance + ulp_of(type) * force;
  total.energy_tolerance += term.energy_tolerance + ulp_of(type) * std::abs(total.value[3]);
}

}  // namespace

std::size_t checked_stride(const Simulation& simulation) {
  const std::size_t nodes = simulation.setup.grid.nodes();
  const std::size_t affordable = max_checked_pairs / simulation.pairs.sources.size();
  std::size_t stride = divide_up(nodes, std::min(affordable, max_checked_nodes));
  while (std::gcd(stride, nodes) != 1) ++stride;
  return stride;
}

Reference field_reference(const Simulation& simulation) {
  const auto& [setup, pairs, results] = simulation;
  std::vector<Correlation> terms;
  if (setup.model != Model::point_charges) terms.push_back(electrostatic_energy(setup, pairs));
  if (setup.model == Model::fdbm) terms.push_back(pauli_energy(setup, pairs.type));

  Reference reference;
  const std::size_t stride = checked_stride(simulation);
  for (std::size_t node = 0; node < setup.grid.nodes(); node += stride) {
    NodeValue total = pairs.sum_at(setup.grid.indices(node));
    for (const Correlation& correlation : terms) {
      const NodeValue term = correlation.at(setup.grid, node);
      append_record(reference, term);
      add_to(total, term, pairs.type);
    }
    append_record(reference, total);
  }
  return reference;
}

std::optional<Mismatch> compare_fields(const Simulation& simulation, const Outputs& outputs,
                                       const Reference& reference, const ErrorSink& sink) {
  const Grid& grid = simulation.setup.grid;
  const auto& fields = simulation.results.fields;
  const std::size_t stride = checked_stride(simulation);
  const auto overflowing = overflowing_nodes(simulation.pairs, grid);

  for (std::size_t which = 0; which < fields.size(); ++which) {
    const FieldOutput& field = fields[which];
    ElementChecker checker(outputs, field.buffer, simulation.pairs.type, field.name, field.kernel);
    const auto expect = [&](std::size_t node, const NodeValue& expected) {
      if (which + 1 == fields.size() && std::ranges::binary_search(overflowing, node)) return;
      for (std::size_t part = 0; part < 4; ++part) {
        const std::size_t index = 4 * node + part;
        checker.expect_near(index, expected.value[part], expected.tolerance(part));
        if (!sink) continue;
        sink(grid.indices(node)[0], grid.indices(node)[1],
             std::abs(checker.got(index) - expected.value[part]) / expected.tolerance(part));
      }
    };
    for (std::size_t node = 0; node < grid.nodes(); node += stride) {
      expect(node, record_at(reference, node / stride * fields.size() + which));
    }
    // The nodes in between must at least hold numbers.
    constexpr double any = std::numeric_limits<double>::max();
    for (std::size_t node = 0; stride > 1 && node < grid.nodes(); ++node) {
      const double sum = checker.got(4 * node) + checker.got(4 * node + 1) +
                         checker.got(4 * node + 2) + checker.got(4 * node + 3);
      if (!std::isfinite(sum) && node % stride != 0) expect(node, {{}, any, any});
    }
    if (auto mismatch = checker.mismatch()) return mismatch;
  }
  return std::nullopt;
}

}  // namespace clbench::workloads::afm

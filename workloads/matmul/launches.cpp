#include "workloads/matmul/launches.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <vector>

namespace clbench::workloads {
namespace {

std::vector<Argument> product_arguments(const Product& product) {
  return {product.a,
          product.b,
          product.c,
          uint_value(product.m),
          uint_value(product.n),
          uint_value(product.k)};
}

/// Returns how many of `tasks` the busiest compute unit gets.
std::size_t turns_for(std::size_t tasks, const DeviceFacts& device) {
  return divide_up(tasks, std::max(device.compute_units, 1U));
}

/// The rows of c that kernels/matmul_cpu.cl keeps in registers.
constexpr std::size_t block_rows = 6;

/// Returns the height of a strip with which the busiest core finishes first. Low strips share the
/// work more evenly, but each copies its columns of b again.
std::size_t strip_rows(std::size_t m, std::size_t strips_across, const DeviceFacts& device) {
  constexpr std::size_t copy_in_rows = 32;
  const auto cost = [&](std::size_t rows) {
    return turns_for(strips_across * divide_up(m, rows), device) * (rows + copy_in_rows);
  };
  std::size_t best = round_up(m, block_rows);
  for (std::size_t strips_down = 2; strips_down <= device.compute_units; ++strips_down) {
    const std::size_t rows = round_up(divide_up(m, strips_down), block_rows);
    if (cost(rows) < cost(best)) best = rows;
  }
  return best;
}

/// The constants of kernels/matmul_gpu.cl.
struct GpuTiling {
  std::size_t group_x, group_y, columns, rows, depth, teams;
  /// Roughly how fast a compute unit works through such tiles, with the best tiling at 1.
  double speed;

  std::size_t items() const { return teams * group_x * group_y; }
  std::size_t tile_m() const { return group_y * rows; }
  std::size_t tile_n() const { return group_x * columns; }
  std::size_t local_values() const { return 2 * depth * (tile_m() + 4 + tile_n()); }
};

/// Returns the tiling with which the busiest compute unit finishes first. Large tiles are faster,
/// but may leave units idle.
GpuTiling fastest_tiling(const Product& product, const DeviceFacts& device) {
  std::vector<GpuTiling> tilings{{8, 8, 4, 4, 32, 4, 0.5}, {8, 8, 8, 8, 8, 2, 0.8}};
  if (product.type == Scalar::f32) {
    // An item with 8 x 16 sums needs over 220 registers, which NVIDIA's GPUs are known to have.
    if (device.has("cl_nv_device_attribute_query")) {
      tilings.insert(tilings.end(), {{8, 8, 16, 8, 16, 4, 0.9}, {16, 16, 16, 8, 8, 1, 1}});
    } else {
      tilings.push_back({16, 16, 8, 8, 8, 1, 0.9});
    }
  }
  return std::ranges::min(tilings, {}, [&](const GpuTiling& tiling) {
    const std::size_t tiles =
        divide_up(product.m, tiling.tile_m()) * divide_up(product.n, tiling.tile_n());
    return static_cast<double>(turns_for(tiles, device) * tiling.tile_m() * tiling.tile_n()) /
           tiling.speed;
  });
}

GpuTiling gpu_tiling(const Product& product, const DeviceFacts& device) {
  GpuTiling tiling = fastest_tiling(product, device);
  // Rusticl 22.3 counts a kernel's local memory twice.
  const std::uint64_t room = device.local_memory / (device.platform == "rusticl" ? 2 : 1);
  while (tiling.items() > 1 && (tiling.items() > group_size(device) ||
                                tiling.local_values() * size_of(product.type) > room)) {
    if (tiling.teams > 1) {
      tiling.teams /= 2;
      tiling.depth = std::max<std::size_t>(tiling.depth / 2, 8);
    } else {
      tiling.group_x /= 2;
      tiling.group_y /= 2;
    }
  }
  return tiling;
}

}  // namespace

void add_simple_matmul(Plan& plan, const Product& product, const std::string& kernel,
                       const DeviceFacts& device) {
  std::size_t side = 16;
  while (side > 1 && (side * side > group_size(device) || side > device.max_work_item_sizes[1] ||
                      2 * side * side * size_of(product.type) > device.local_memory)) {
    side /= 2;
  }
  plan.programs = {real_program(product.type, {"matmul.cl"}, fmt::format("-DSIDE={}", side))};
  plan.steps = {Launch{.kernel = kernel,
                       .arguments = product_arguments(product),
                       .global = {round_up(product.n, side), round_up(product.m, side)},
                       .local = {side, side}}};
}

void add_cpu_matmul(Plan& plan, const Product& product, const DeviceFacts& device) {
  // The block of c takes three quarters of the registers: AVX-512 has 32, and AVX2 has 16.
  const std::size_t vectors = device.native_float_width >= 16 ? 4 : 2;
  const std::size_t lanes = vector_lanes(product.type, device);
  plan.programs = {
      real_program(product.type, {"matmul_cpu.cl"},
                   fmt::format("-DLANES={} -DVECTORS={} -DROWS={}", lanes, vectors, block_rows))};

  // The panels may fill half of a common second-level cache, and a's rows pass through the rest.
  const std::size_t most_bytes = std::min<std::uint64_t>(device.local_memory, 256 << 10);
  const std::size_t size = size_of(product.type);
  const std::size_t columns = round_up(std::min(product.n, 256 / size), vectors * lanes);
  const std::size_t parts =
      divide_up(product.k, std::max<std::size_t>(1, most_bytes / (columns * size)));
  const std::size_t part = divide_up(product.k, parts);
  const std::size_t strips = divide_up(product.n, columns);
  const std::size_t rows = strip_rows(product.m, strips, device);

  Launch launch{.kernel = "matmul_cpu",
                .arguments = product_arguments(product),
                .global = {strips, divide_up(product.m, rows)},
                .local = {1, 1}};
  launch.arguments.insert(launch.arguments.end(),
                          {uint_value(rows), uint_value(columns), uint_value(part),
                           LocalMemory{part * columns * size}});
  plan.steps = {launch};
}

void add_gpu_matmul(Plan& plan, const Product& product, const DeviceFacts& device) {
  const GpuTiling tiling = gpu_tiling(product, device);
  const std::size_t items = tiling.items();
  const bool aligned = product.n % 4 == 0 && product.k % 4 == 0 && product.k >= tiling.depth;
  plan.programs = {real_program(
      product.type, {"matmul_gpu.cl"},
      fmt::format("-DGROUP_X={} -DGROUP_Y={} -DCOLUMNS={} -DROWS={} -DDEPTH={} -DTEAMS={} "
                  "-DALIGNED={:d}",
                  tiling.group_x, tiling.group_y, tiling.columns, tiling.rows, tiling.depth,
                  tiling.teams, aligned))};
  plan.steps = {Launch{.kernel = "matmul_gpu",
                       .arguments = product_arguments(product),
                       .global = {divide_up(product.n, tiling.tile_n()) * items,
                                  divide_up(product.m, tiling.tile_m())},
                       .local = {items, 1}}};
}

}  // namespace clbench::workloads

#include "workloads/matmul/launches.hpp"

#include <fmt/format.h>

namespace clbench::workloads {
namespace {

std::vector<Argument> product_arguments(const Product& product, BufferId b) {
  return {
      product.a, b, product.c, uint_value(product.m), uint_value(product.n), uint_value(product.k)};
}

/// The constants of kernels/matmul_gpu.cl.
struct GpuTiling {
  std::size_t group_x, group_y, columns, rows, depth, teams;

  std::size_t items() const { return teams * group_x * group_y; }
  std::size_t tile_m() const { return group_y * rows; }
  std::size_t tile_n() const { return group_x * columns; }
  std::size_t local_values() const { return 2 * depth * (tile_m() + 4 + tile_n()); }
};

/// The largest tiles of which every compute unit gets one.
GpuTiling fastest_tiling(const Product& product, const DeviceFacts& device) {
  constexpr GpuTiling large{16, 16, 8, 8, 16, 1};
  constexpr GpuTiling medium{8, 8, 8, 8, 16, 2};
  constexpr GpuTiling small{8, 8, 4, 4, 32, 4};
  const auto fills_device = [&](const GpuTiling& tiling) {
    return divide_up(product.m, tiling.tile_m()) * divide_up(product.n, tiling.tile_n()) >=
           device.compute_units;
  };
  if (product.type == Scalar::f32 && fills_device(large)) return large;
  return fills_device(medium) ? medium : small;
}

GpuTiling gpu_tiling(const Product& product, const DeviceFacts& device) {
  GpuTiling tiling = fastest_tiling(product, device);
  while (tiling.items() > 1 &&
         (tiling.items() > group_size(device) ||
          tiling.local_values() * size_of(product.type) > device.local_memory)) {
    if (tiling.teams > 1) {
      tiling.teams /= 2;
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
                       .arguments = product_arguments(product, product.b),
                       .global = {round_up(product.n, side), round_up(product.m, side)},
                       .local = {side, side}}};
}

void add_cpu_matmul(Plan& plan, const Product& product, const DeviceFacts& device) {
  // The block of c takes three quarters of the registers: AVX-512 has 32, and AVX2 has 16.
  constexpr std::size_t rows = 6;
  const std::size_t vectors = device.native_float_width >= 16 ? 4 : 2;
  constexpr std::size_t rows_per_item = 8 * rows;
  constexpr std::size_t rows_per_packer = 16;
  const std::size_t lanes = vector_lanes(product.type, device);
  const std::size_t pool = vectors * lanes;
  const BufferId panels = plan.add(
      {.name = "panels", .bytes = round_up(product.n, pool) * product.k * size_of(product.type)});
  plan.programs = {
      real_program(product.type, {"matmul_cpu.cl"},
                   fmt::format("-DLANES={} -DVECTORS={} -DROWS={}", lanes, vectors, rows))};
  Launch multiply{.kernel = "matmul_cpu",
                  .arguments = product_arguments(product, panels),
                  .global = {divide_up(product.m, rows_per_item), divide_up(product.n, pool)},
                  .local = {1, 1}};
  multiply.arguments.emplace_back(uint_value(rows_per_item));
  plan.steps = {linear_launch("matmul_pack",
                              {product.b, panels, uint_value(product.n), uint_value(product.k),
                               uint_value(rows_per_packer)},
                              divide_up(product.k, rows_per_packer), 1),
                multiply};
}

void add_gpu_matmul(Plan& plan, const Product& product, const DeviceFacts& device) {
  const GpuTiling tiling = gpu_tiling(product, device);
  const std::size_t items = tiling.items();
  plan.programs = {real_program(
      product.type, {"matmul_gpu.cl"},
      fmt::format("-DGROUP_X={} -DGROUP_Y={} -DCOLUMNS={} -DROWS={} -DDEPTH={} -DTEAMS={} "
                  "-DALIGNED={:d}",
                  tiling.group_x, tiling.group_y, tiling.columns, tiling.rows, tiling.depth,
                  tiling.teams, product.n % 4 == 0 && product.k % 4 == 0))};
  plan.steps = {Launch{.kernel = "matmul_gpu",
                       .arguments = product_arguments(product, product.b),
                       .global = {divide_up(product.n, tiling.tile_n()) * items,
                                  divide_up(product.m, tiling.tile_m())},
                       .local = {items, 1}}};
}

}  // namespace clbench::workloads

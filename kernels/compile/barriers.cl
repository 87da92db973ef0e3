/*!
[config]
kernel_name: barriers
global_size: 16
local_size: 16

[test]
arg_in: 0 buffer uint[16] 3 10 1 8 15 6 13 4 11 2 9 0 7 14 5 12
arg_out: 1 buffer uint[16] 0 1 3 6 10 15 21 28 36 45 55 66 78 91 105 120
!*/

// A bitonic sort and then a prefix sum, written out as generated code is: 28 barriers.
#define STEP(partner, result) \
  tile[id] = x;               \
  barrier(CLK_LOCAL_MEM_FENCE); \
  y = tile[partner];          \
  x = result;                 \
  barrier(CLK_LOCAL_MEM_FENCE);
#define SORT(size, gap) \
  STEP(id ^ gap, ((id & gap) == 0) == ((id & size) == 0) ? min(x, y) : max(x, y))
#define SCAN(gap) STEP((id - gap) % 16, id >= gap ? x + y : x)

kernel void barriers(global const uint* in, global uint* out) {
  local uint tile[16];
  const uint id = get_local_id(0);
  uint x = in[id], y;
  SORT(2, 1)
  SORT(4, 2) SORT(4, 1)
  SORT(8, 4) SORT(8, 2) SORT(8, 1)
  SORT(16, 8) SORT(16, 4) SORT(16, 2) SORT(16, 1)
  SCAN(1) SCAN(2) SCAN(4) SCAN(8)
  out[id] = x;
}

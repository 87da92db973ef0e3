// Every element size divides 16 bytes, so these kernels repeat a 16-byte pattern.

// Writes what is left after the last whole vector.
void fill_tail(global uchar* out, uint4 pattern, ulong from, ulong bytes) {
  uchar pattern_bytes[16];
  vstore16(as_uchar16(pattern), 0, pattern_bytes);
  for (ulong i = from; i < bytes; ++i) out[i] = pattern_bytes[i % 16];
}

kernel void fill_gpu(global uint4* out, uint4 pattern, ulong bytes, uint per_item) {
  const ulong vectors = bytes / 16;
  ulong i = (ulong)get_group_id(0) * get_local_size(0) * per_item + get_local_id(0);
  for (uint n = 0; n < per_item && i < vectors; ++n, i += get_local_size(0)) out[i] = pattern;
  if (get_global_id(0) == 0) fill_tail((global uchar*)out, pattern, vectors * 16, bytes);
}

// An ordinary store first reads its cache line, which halves the rate once the buffer outgrows
// the caches.
#define STREAM(value, pointer) (*(pointer) = (value))
#ifdef __has_builtin
#if __has_builtin(__builtin_nontemporal_store) && defined(STREAMING)
#undef STREAM
#define STREAM __builtin_nontemporal_store
#endif
#endif

kernel void fill_cpu(global uint16* out, uint4 pattern, ulong bytes, uint per_item) {
  const ulong lines = bytes / 64;
  const ulong first = (ulong)get_global_id(0) * per_item;
  const ulong last = min(first + per_item, lines);
  const uint16 line = (uint16)(pattern, pattern, pattern, pattern);
  for (ulong i = first; i < last; ++i) STREAM(line, out + i);
  if (first == 0) fill_tail((global uchar*)out, pattern, lines * 64, bytes);
}

// Energies that are cross-correlations of a tip's array with a sample's, and their forces.
// Lengths are in grid steps, and the arrays are complex for the transforms.

// A tip's centre is element 0, and the upper half of each axis holds the negative offsets.
real4 node_offset(uint node, uint4 n) {
  const real4 position = node_position(node, n);
  const real4 period = (real4)(n.x, n.y, n.z, 1);
  return 2 * position < period ? position : position - period;
}

kernel void sample_potential(global real2* out, uint4 n, global const real4* atoms, uint count,
                             real softening) {
  const uint node = get_global_id(0);
  if (node >= n.w) return;
  const real4 position = node_position(node, n);
  real sum = 0;
  for (uint a = 0; a < count; ++a) {
    sum += atoms[2 * a].w * rsqrt(squared_length(position - atoms[2 * a]) + softening);
  }
  out[node] = (real2)(sum, 0);
}

// `multipole` holds the s, pz and dz2 coefficients, and then the step over the Gaussian's width.
kernel void tip_multipole(global real2* out, uint4 n, real4 multipole) {
  const uint node = get_global_id(0);
  if (node >= n.w) return;
  const real4 u = node_offset(node, n) * multipole.w;
  const real quadrupole = (2 * u.z * u.z - u.x * u.x - u.y * u.y) / 4;
  const real shape = multipole.x + multipole.y * u.z + multipole.z * quadrupole;
  out[node] = (real2)(exp(-squared_length(u) / 2) * shape, 0);
}

// Each of `centres` is a position and the density there.
kernel void electron_density(global real2* out, uint4 n, global const real4* centres, uint count,
                             real decay, real exponent, uint of_tip) {
  const uint node = get_global_id(0);
  if (node >= n.w) return;
  const real4 position = of_tip ? node_offset(node, n) : node_position(node, n);
  real sum = 0;
  for (uint a = 0; a < count; ++a) {
    sum += centres[a].w * exp(-decay * sqrt(squared_length(position - centres[a])));
  }
  out[node] = (real2)(exponent == 1 ? sum : pow(sum, exponent), 0);
}

kernel void correlate_spectra(global real2* sample, global const real2* tip, uint4 n, real scale) {
  const uint node = get_global_id(0);
  if (node < n.w) sample[node] = times(sample[node], tip[node] * (real2)(scale, -scale));
}

// The fall of `energy` from the node before to the node after, on a periodic axis.
real central_fall(global const real2* energy, uint node, uint stride, uint n) {
  const uint i = node / stride % n;
  const uint start = node - i * stride;
  return energy[start + (i + n - 1) % n * stride].x - energy[start + (i + 1) % n * stride].x;
}

kernel void add_term(global real4* field, global real4* term, global const real2* energy, uint4 n,
                     real4 units) {
  const uint node = get_global_id(0);
  if (node >= n.w) return;
  const real4 value = units * (real4)(central_fall(energy, node, n.y * n.z, n.x) / 2,
                                      central_fall(energy, node, n.z, n.y) / 2,
                                      central_fall(energy, node, 1, n.z) / 2, energy[node].x);
  term[node] = value;
  field[node] += value;
}

// The force and the energy of a probe on each node of a grid, a node a work-item.
//
// Lengths are in grid steps, which makes each node's position exact. An atom is two real4: its
// position and charge, then its squared contact distance and well depth with the probe.

real squared_length(real4 v) { return v.x * v.x + v.y * v.y + v.z * v.z; }

real4 node_position(uint node, uint4 n) {
  return (real4)(node / n.z / n.y, node / n.z % n.y, node % n.z, 0);
}

real4 lennard_jones(real4 d, real4 well, real softening) {
  const real s = squared_length(d) + softening;
  const real ratio = well.x / s;
  const real v = ratio * ratio * ratio;
  return (real4)(d.xyz * (12 * well.y * (v * v - v) / s), well.y * (v * v - 2 * v));
}

real4 coulomb(real4 d, real charges, real softening) {
  const real s = squared_length(d) + softening;
  const real energy = charges / sqrt(s);
  return (real4)(d.xyz * (energy / s), energy);
}

// `tip` holds the offset along z and the charge of each of the tip's `charges`.
kernel void force_field(global real4* field, global const real4* atoms, uint atom_count, uint4 n,
                        real4 units, real softening, global const real2* tip, uint charges) {
  const uint node = get_global_id(0);
  if (node >= n.w) return;
  const real4 position = node_position(node, n);
  real4 sum = 0;
  for (uint a = 0; a < atom_count; ++a) {
    const real4 atom = atoms[2 * a];
    const real4 d = position - atom;
    // The tip's charges nearly cancel, so they meet each other before they meet the sum.
    real4 electrostatic = 0;
    for (uint c = 0; c < charges; ++c) {
      electrostatic += coulomb(d + (real4)(0, 0, tip[c].x, 0), atom.w * tip[c].y, softening);
    }
    sum += lennard_jones(d, atoms[2 * a + 1], softening) + electrostatic;
  }
  field[node] = sum * units;
}

// The attraction alone, damped at short range, for models in which densities do the repelling.
kernel void dispersion_field(global real4* field, global const real4* atoms, uint atom_count,
                             uint4 n, real4 units) {
  const uint node = get_global_id(0);
  if (node >= n.w) return;
  const real4 position = node_position(node, n);
  real4 sum = 0;
  for (uint a = 0; a < atom_count; ++a) {
    const real4 d = position - atoms[2 * a];
    const real4 well = atoms[2 * a + 1];
    const real w = squared_length(d) / well.x;
    const real b = fmax(1 - w, (real)0);
    const real e = 1 / (w * w * w + b * b / 2);
    const real energy = -2 * well.y * e;
    sum += (real4)(d.xyz * (energy * e * (6 * w * w - 2 * b) / well.x), energy);
  }
  field[node] = sum * units;
}

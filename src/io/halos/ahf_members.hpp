// The members of AHF's haloes.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "io/halos/members.hpp"

namespace hubble::io::halos {

// `halo` and `subhalo`, from the _particles files. `numbers` are those of the haloes in the order of their own files.
std::vector<Labels> read_ahf_particles(std::span<const std::string> paths, const HaloTable& halos,
                                       std::span<const int64_t> numbers, const AssembledSnapshot& snapshot);

// `halo`, from an array of group numbers that was made from the catalogue, and counts either as AHF does or from 1.
Labels labels_from_array(const std::string& path, const HaloTable& halos, const AssembledSnapshot& snapshot);

}  // namespace hubble::io::halos

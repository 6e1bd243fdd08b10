// From columns in a file, of any format, to a table of haloes.
#pragma once

#include <string>
#include <vector>

#include "io/halos/catalog.hpp"
#include "io/table.hpp"

namespace hubble::io::halos {

class HaloSources {
 public:
  HaloSources(std::string path, uint64_t rows) : path_(std::move(path)), rows_(rows) {}

  // Fills a member of Halo with the stored values times the factor: number, host, count, mass, x, y, z, vx, vy, vz,
  // r200c, m200c, radius, heavy_share, or mass_gas and its like. What is given for one member twice adds up. Without
  // numbers, the haloes are numbered by their rows, from 0.
  void add(std::string member, Source source, double factor = 1);
  // The same for a further column.
  void keep(std::string name, Source source, double factor, Dimension dimension);

  // It is an error if a position is missing, or if a number is used twice.
  HaloTable read() const;

 private:
  struct Feed {
    std::string name;
    Source source;
    double factor = 1;
    std::optional<Dimension> of_column;
  };

  void read_rows(uint64_t first, size_t count, HaloTable& table) const;
  void check(const HaloTable& table) const;

  std::string path_;
  uint64_t rows_;
  std::vector<Feed> wholes_;  // Numbers and hosts, which need all their 64 bits.
  std::vector<Feed> reals_;
};

}  // namespace hubble::io::halos

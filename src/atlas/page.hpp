// A page is a few blocks of one part, which were read together and are the cells of one group.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "analysis/id_set.hpp"
#include "analysis/pager.hpp"
#include "atlas/excerpt.hpp"
#include "atlas/tree.hpp"

namespace hubble::atlas {

// Which points a page has for a block.
enum class Form {
  real,     // The particles of a cell.
  merged,   // The stored merged points, with the means by mass of the quantities.
  densest,  // The densest particle of each of those.
  sampled,  // A random subset of the real particles under the block.
  built,    // Points that were merged for one layer, after its cuts.
};

// The marked particles. Null ids stand for none.
struct Marked {
  std::shared_ptr<const IdSet> ids;
  uint64_t stamp = 0;
};

// The sphere of the option `region`. Particles outside it are passed over, as by a cut.
struct Confines {
  Sphere sphere;
  Vec3 period{0};

  bool holds(Vec3 point) const;
  bool touches(const Box& box) const;
};

class Page;

// What a page holds of each of its blocks.
class Contents {
 public:
  Contents(const Atlas& atlas, size_t part, Form form, const Query& query, const Marked& marked,
           const std::optional<Confines>& confines);
  using Build = std::function<std::shared_ptr<Page>(const Contents& contents, std::span<const Node> nodes)>;
  Contents(size_t part, std::string key, size_t columns, Build build);

  // The same for blocks that name only some of their rows. The fractions tell them from other such blocks.
  Contents sliced(double from, double to) const;
  Contents strewn() const;  // The same for stored merged points that are moved as levels/strewing.hpp says.

  std::shared_ptr<Page> make_page(const Atlas& atlas, std::span<const Node> nodes) const;

  size_t part() const { return part_; }
  Form form() const { return form_; }
  const std::string& key() const { return key_; }                     // Pages with equal keys serve the same queries.
  const std::vector<std::string>& stored() const { return stored_; }  // The columns that are read.
  size_t computed() const { return computed_; }                       // How many more there may be.
  bool has_marks() const { return has_marks_; }
  const Marked& marked() const { return marked_; }
  bool is_strewn() const { return is_strewn_; }
  const std::optional<Confines>& confines() const { return confines_; }
  uint64_t bytes_a_point() const { return bytes_a_point_; }

 private:
  size_t part_;
  Form form_;
  std::string key_;
  std::vector<std::string> stored_;
  size_t computed_ = 0;
  bool has_marks_ = false;
  Marked marked_;
  bool is_strewn_ = false;
  std::optional<Confines> confines_;
  uint64_t bytes_a_point_ = 0;
  Build build_;
};

class Page {
 public:
  struct Member {
    uint64_t number = 0;
    double multiplicity = 1;             // The real particles under the block, for each of its points.
    std::optional<levels::Block> built;  // What the block is for the layer that it was built for.
  };

  // Reads the blocks. It throws a data error if their points are not what the tree says.
  Page(const Atlas& atlas, Contents contents, std::span<const Node> nodes);
  Page(const Atlas& atlas, const Contents& contents, std::vector<Member> members, Group built);

  const Contents& contents() const { return contents_; }
  std::span<const Member> members() const { return members_; }  // One for each cell of the group.
  uint64_t bytes() const { return bytes_; }
  const Group& group() const { return group_; }

  // Computes what the query needs besides the stored columns. One thread at a time may call these two.
  SelectedGroup choose(const Query& query, double lightest_dark_mass);
  // An amount of each point as an amount of all that it stands for. That changes only those of a sample.
  Field scaled_up(const Field& amount);

 private:
  std::vector<Cell> lay_out(std::span<const Node> nodes);
  void read_columns();
  void read_marks();
  void find_confined();
  void strew();
  void check(const Atlas& atlas, const Node& node, size_t cell) const;

  Contents contents_;
  Excerpt excerpt_;
  std::vector<Member> members_;
  Group group_;
  uint64_t bytes_ = 0;
  std::pair<Field, Field> last_scaled_;
};

}  // namespace hubble::atlas

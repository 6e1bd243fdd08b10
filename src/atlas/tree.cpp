#include "atlas/tree.hpp"

#include <cmath>
#include <set>

namespace hubble::atlas {
namespace {

constexpr uint32_t deepest = 256;                         // A sound tree of 10^15 particles has some tens of levels.
constexpr size_t bytes_a_number = 48 + sizeof(Node) / 2;  // Under half of the known numbers have been read.

bool encloses(const Box& outer, const Box& inner) {
  return glm::min(outer.low, inner.low) == outer.low && glm::max(outer.high, inner.high) == outer.high;
}

void check_alone(const Atlas& atlas, const Node& node) {
  const Vec3 size = node.box.size();
  const bool has_box = size.x >= 0 && size.y >= 0 && size.z >= 0;
  if (!has_box || !(node.most_h >= 0) || node.count == 0 || node.count > node.particles)
    throw damage_in(atlas, node, "has an impossible size");
  if (node.is_real() && (node.place != node.first_row || node.count != node.particles))
    throw damage_in(atlas, node, "names the wrong particles");
  if (node.depth > deepest) throw damage_in(atlas, node, "lies too deep");
}

std::vector<Node> read_nodes(const Atlas& atlas, size_t part, uint64_t first, size_t count, uint32_t depth) {
  std::vector<Node> nodes;
  nodes.reserve(count);
  for (const io::atlas::StoredBlock& block : atlas.blocks(part, first, count))
    check_alone(atlas, nodes.emplace_back(Node{block, part, first + nodes.size(), depth}));
  return nodes;
}

}  // namespace

Error damage_in(const Atlas& atlas, const Node& node, std::string_view flaw) {
  return data_error("{}: is a damaged atlas, since block {} of its {} particles {}; copy it or write it again",
                    atlas.info().path, node.number, name_of(atlas.info().parts[node.part].family), flaw);
}

Node read_root(const Atlas& atlas, size_t part) {
  const Node root = read_nodes(atlas, part, atlas.root(part), 1, 0)[0];
  if (root.first_row != 0 || root.particles != atlas.info().parts[part].count)
    throw damage_in(atlas, root, "is the root, and does not stand for all of them");
  return root;
}

std::vector<Node> read_children(const Atlas& atlas, const Node& parent) {
  std::vector<Node> children = read_nodes(atlas, parent.part, parent.first_child, parent.children, parent.depth + 1);
  uint64_t rows = 0;
  double amount = 0;
  for (const Node& child : children) {
    if (child.first_row != parent.first_row + rows || child.particles > parent.particles - rows)
      throw damage_in(atlas, child, "names the wrong particles");
    if (!encloses(parent.box, child.box) || child.most_h > parent.most_h || child.most_density > parent.most_density)
      throw damage_in(atlas, child, "reaches beyond its parent");
    rows += child.particles;
    amount += child.amount;
  }
  if (rows != parent.particles || std::abs(amount - parent.amount) > 1e-6 * parent.amount)
    throw damage_in(atlas, parent, "is not the sum of its children");
  return children;
}

Tree::Tree(const Atlas& atlas, size_t part) : atlas_(atlas), root_(read_root(atlas, part)) { trim(0); }

const Node& Tree::block(uint64_t number) const {
  const Known& known = known_.at(number);
  if (known.node == nullptr) children(*known.parent);
  return *known.node;
}

std::span<const Node> Tree::children(const Node& parent) const {
  if (const auto found = children_.find(parent.number); found != children_.end()) return found->second;
  std::vector<Node> read = read_children(atlas_, parent);
  std::set<uint64_t> claimed;
  for (const Node& child : read) {
    for (uint32_t i = 0; i < child.children; ++i) {
      if (!claimed.insert(child.first_child + i).second || known_.contains(child.first_child + i))
        throw damage_in(atlas_, child, "has another's children");
    }
  }
  const std::vector<Node>& kept = children_[parent.number] = std::move(read);
  for (const Node& child : kept) meet(child);
  return kept;
}

void Tree::meet(const Node& node) const {
  known_[node.number].node = &node;
  for (uint32_t i = 0; i < node.children; ++i) known_[node.first_child + i].parent = &node;
}

const Node* Tree::parent(const Node& node) const { return known_.at(node.number).parent; }

void Tree::trim(uint64_t bytes) {
  if (!known_.empty() && known_.size() * bytes_a_number <= bytes) return;
  children_.clear();
  known_.clear();
  meet(root_);
}

}  // namespace hubble::atlas

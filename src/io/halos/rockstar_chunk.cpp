#include "io/halos/rockstar_chunk.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

#include "core/text.hpp"

namespace hubble::io::halos {
namespace {

constexpr uint64_t rockstar_signature = 0xfadedacec0c0d0d0;
constexpr size_t rockstar_header_bytes = 256;

// After its id, a record begins with these floats in every version. A dash is one that is not used.
constexpr std::string_view rockstar_floats =
    "x y z vx vy vz - - - - - - m r - - mgrav vmax rvmax rs - vrms - - - - spin m200b m200c m500c m2500c";
// More floats follow, whose number has grown, and then the count of particles. These are the places that it has had.
constexpr std::array<size_t, 3> places_of_count{200, 208, 192};

ByteOrder rockstar_order(std::string_view head) {
  return load_at<uint64_t>(head, 0, ByteOrder::big) == rockstar_signature ? ByteOrder::big : ByteOrder::little;
}

}  // namespace

bool RockstarChunk::has_signature(std::string_view head) {
  return head.size() >= 8 && load_at<uint64_t>(head, 0, rockstar_order(head)) == rockstar_signature;
}

text::Universe RockstarChunk::universe_in(std::string_view head) {
  if (head.size() < rockstar_header_bytes) return {};
  const auto at = [&](size_t offset) -> double { return load_at<float>(head, offset, rockstar_order(head)); };
  return {.expansion = at(24), .little_h = at(36), .omega_matter = at(28), .omega_lambda = at(32), .box = at(80)};
}

RockstarChunk::RockstarChunk(const std::string& path) : file_(open_file(path)) {
  const Error damaged = data_error(
      "{}: its size does not fit its header; it is cut short, or of a changed Rockstar, whose out_N.list can be read",
      path);
  const std::string head = file_->head(rockstar_header_bytes);
  if (head.size() < rockstar_header_bytes || !has_signature(head)) throw Error(damaged);
  order_ = rockstar_order(head);
  universe_ = universe_in(head);
  for (int axis = 0; axis < 3; ++axis) {
    bounds_.low[axis] = load_at<float>(head, 40 + 4 * axis, order_);
    bounds_.high[axis] = load_at<float>(head, 52 + 4 * axis, order_);
  }
  halos_ = load_at<uint64_t>(head, 64, order_);
  particles_ = load_at<uint64_t>(head, 72, order_);
  const uint64_t body = file_->size() - rockstar_header_bytes;
  if (particles_ > body / 8 || (halos_ == 0 && body > 0)) throw Error(damaged);
  if (halos_ == 0) return;
  record_bytes_ = (body - 8 * particles_) / halos_;
  if (record_bytes_ * halos_ + 8 * particles_ != body || record_bytes_ < 256 || record_bytes_ > 4096)
    throw Error(damaged);

  // The right place is the one whose counts add up to the header's.
  std::vector<int64_t> counts(halos_);
  for (const size_t place : places_of_count) {
    place_of_count_ = place;
    records().columns[column_of("num_p")].read(0, halos_, counts.data());
    const auto is_possible = [&](int64_t count) { return static_cast<uint64_t>(count) <= particles_; };
    if (std::ranges::all_of(counts, is_possible) &&
        std::cmp_equal(std::reduce(counts.begin(), counts.end()), particles_))
      return;
  }
  throw Error(damaged);
}

size_t RockstarChunk::column_of(std::string_view field) {
  if (field == "id") return 0;
  if (field == "num_p") return 1;
  const std::vector<std::string_view> floats = words(rockstar_floats);
  const auto found = std::ranges::find(floats, field);
  HUBBLE_CHECK(found != floats.end(), "Rockstar's records have no {}", field);
  return 2 + (found - floats.begin());
}

Piece RockstarChunk::records() const {
  std::vector<Member> members{{0, Scalar::i64}, {place_of_count_, Scalar::i64}};
  for (size_t k = 0, floats = words(rockstar_floats).size(); k < floats; ++k)
    members.push_back({8 + 4 * k, Scalar::f32});
  Piece piece{halos_, std::vector<Source>(members.size())};
  const TablePtr table = io::records(file_, rockstar_header_bytes, order_, record_bytes_, std::move(members));
  for (size_t k = 0; k < piece.columns.size(); ++k) piece.columns[k] = {table, k};
  return piece;
}

Source RockstarChunk::ids() const {
  return packed(file_, rockstar_header_bytes + halos_ * record_bytes_, order_, Scalar::i64, 1)[0];
}

}  // namespace hubble::io::halos

// Membership from a list of ids for each halo. One particle may be in the lists of a subhalo and of its hosts.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "core/buffer.hpp"
#include "io/halos/members.hpp"

namespace hubble::io::halos {

class IdLists {
 public:
  // `entries` is the length of all lists together. It is an error if there is no memory for them.
  IdLists(uint64_t entries, const std::string& path);

  // The ids that are added next are this halo's.
  void begin_list(const Halo& halo);
  void add(int64_t id);

  int64_t halo_of(int64_t id) const;     // The one with the longest list that has the id.
  int64_t subhalo_of(int64_t id) const;  // The one with the shortest, if it has a host.

 private:
  struct List {
    int64_t number = no_halo;
    uint64_t count = 0;
    bool has_host = false;
  };
  struct Slot {
    int64_t id;
    uint32_t longest;  // 0 in a free slot.
    uint32_t shortest;
  };

  size_t slot_of(int64_t id) const;

  std::vector<List> lists_{List{}};
  Buffer<Slot> slots_;  // A hash table with linear probing, which is at most three quarters full.
  uint64_t room_;
};

using ListLookup = int64_t (IdLists::*)(int64_t) const;
Labels labels_of(std::span<const Source> ids, const std::shared_ptr<const IdLists>& lists,
                 ListLookup lookup = &IdLists::halo_of);

}  // namespace hubble::io::halos

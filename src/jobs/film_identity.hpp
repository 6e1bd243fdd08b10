#pragma once

#include <algorithm>
#include <bit>
#include <cstring>
#include <string>

#include "session/source.hpp"
#include "session/storyboard.hpp"

namespace hubble {

struct Digest {
  void add(uint64_t word) { value = (value ^ word) * 0x9e3779b97f4a7c15 + (value >> 32) + 1; }
  // The last digits of a measured value may depend on the ranks, so they are left out.
  void add_roughly(double number) { add(std::bit_cast<uint32_t>(static_cast<float>(number))); }
  void add_bytes(std::string_view bytes) {
    for (size_t at = 0; at < bytes.size(); at += sizeof(uint64_t)) {
      uint64_t word = 0;
      std::memcpy(&word, &bytes[at], std::min(sizeof(word), bytes.size() - at));
      add(word);
    }
  }

  uint64_t value = 0;
};

// Of the files, the marks and all else that a frame depends on and its saved view leaves out.
uint64_t digest_of_inputs(const Settings& settings, Source& source);

// Lines of comment on all that a film's frames depend on besides its first view, so that those of another film are
// never resumed. Unfinished films carry them, so they must come out the same in later versions.
std::string identity_of(const Settings& settings, Source& source, const Storyboard& storyboard);

}  // namespace hubble

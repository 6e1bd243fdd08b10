#pragma once

namespace hubble::web {

// Whether anybody has a live view's page open.
enum class Audience {
  awaited,  // No page has come yet.
  present,  // Also in a hidden tab, or behind a link that has dropped.
  gone,     // The last page to be heard from has said that it was leaving.
};

}  // namespace hubble::web

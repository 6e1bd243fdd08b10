// The viewer in a browser.
#pragma once

#include <functional>
#include <string>

namespace hubble {

class LiveView;

struct ServeOptions {
  int port = 0;        // 0 takes a free one.
  std::string listen;  // An address or a host name of this machine; empty for loopback.
  std::function<void(const std::string& url)> on_ready;
};

void require_web();  // Throws in a build without Boost or libjpeg.

// Prints the URL on standard output, and serves until the view is closed.
void serve(LiveView& live, const ServeOptions& options);

}  // namespace hubble

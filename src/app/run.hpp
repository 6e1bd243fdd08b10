// A whole run of the program, on the master.
#pragma once

#include <functional>

#include "app/agenda.hpp"
#include "live/live_view.hpp"

namespace hubble {

// The window and the browser are built on this library, so the program hands them in.
struct FrontEnds {
  std::function<bool()> has_display;
  std::function<void(LiveView&)> window;
  std::function<void()> require_server;
  std::function<void(LiveView&, int port, const std::string& listen, const std::function<void()>& on_first_page)>
      server;
  std::function<void()> abandon;  // Ends the process at once, when the user quits during a frame that hangs.
};

void run_agenda(Agenda agenda, Ranks& ranks, const FrontEnds& front_ends);

}  // namespace hubble

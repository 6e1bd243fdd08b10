#pragma once

#include <string>

#include "web/feed.hpp"
#include "web/http/message.hpp"
#include "web/steering.hpp"

namespace hubble::web {

// Answers the requests that the guard has let through. Safe on any thread.
class Routes {
 public:
  Routes(LiveView& live, std::string page_folder, Steering::Notice before_commands);

  Reply answer(const Request& request);
  Audience audience() const { return feeds_.audience(); }

 private:
  Reply get(const std::string& path);
  Reply post(const std::string& path, const std::string& body);
  Reply page_file(const std::string& name) const;
  std::string state() const;

  LiveView& live_;
  std::string page_folder_;
  Steering steering_;
  Feeds feeds_;
};

}  // namespace hubble::web

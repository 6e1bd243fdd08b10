#pragma once

#include "web/http/connection.hpp"
#include "web/http/message.hpp"

namespace hubble::web {

// Answers a connection's requests until it ends, or one is refused.
void converse(Connection& connection, const Site& site);

// Says no without reading a request.
void turn_away(const Connection& connection, int status, std::string_view reason);

}  // namespace hubble::web

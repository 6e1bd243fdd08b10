#include "viewer/ranks.hpp"

#include <vector>

namespace hubble {
namespace {

using Handler = void (*)(Engine&, std::span<const std::byte>);

std::vector<Handler>& handlers() {
  static std::vector<Handler> all;
  return all;
}

}  // namespace

Ranks::Ranks(World world, std::shared_ptr<OpenInputs> inputs) : engine_(std::move(world), std::move(inputs)) {}

Ranks::~Ranks() {
  Bytes dismissal;
  engine_.world().broadcast(dismissal);
}

uint32_t Ranks::enrol(Handler handler) {
  handlers().push_back(handler);
  return handlers().size() - 1;
}

void Ranks::send(uint32_t kind, Bytes request) {
  const Bytes tail = to_bytes(kind);
  request.insert(request.end(), tail.begin(), tail.end());
  engine_.world().broadcast(request);
}

void Ranks::serve(const World& world) {
  Engine engine(world, std::make_shared<OpenInputs>());
  for (Bytes message;;) {
    world.broadcast(message);
    if (message.empty()) return;
    const std::span<const std::byte> bytes(message);
    const Handler handler = handlers().at(from_bytes<uint32_t>(bytes.last(sizeof(uint32_t))));
    try {
      handler(engine, bytes.first(bytes.size() - sizeof(uint32_t)));
    } catch (const Error& error) {
      // Ranks fail together, so the master has this error too and reports it. A bug may be this rank's alone.
      if (error.fault() == Fault::bug) throw;
    }
  }
}

}  // namespace hubble

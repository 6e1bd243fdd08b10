// The master asks, and every rank does. A request is any struct that serialises (core/archive.hpp) and has
//   Result run(Engine& engine) const;
// which all ranks call together. The master gets its own result, and the errors.
#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "viewer/engine.hpp"

namespace hubble {

class Ranks {
 public:
  Ranks(World world, std::shared_ptr<OpenInputs> inputs);  // On the master; the others call serve().
  ~Ranks();                                                // Dismisses the workers.
  Ranks(const Ranks&) = delete;
  Ranks& operator=(const Ranks&) = delete;

  template <class Request>
  auto ask(const Request& request) {
    send(kind<Request>, to_bytes(request));
    return request.run(engine_);
  }
  Engine& engine() { return engine_; }

  // A worker's whole life. It throws only what the other ranks cannot know of, and the job must then be ended.
  static void serve(const World& world);

 private:
  using Handler = void (*)(Engine&, std::span<const std::byte>);
  static uint32_t enrol(Handler handler);
  void send(uint32_t kind, Bytes request);

  // Numbered before main() starts, and so alike on all ranks, which run the same program.
  template <class Request>
  static inline const uint32_t kind =
      enrol([](Engine& engine, std::span<const std::byte> bytes) { from_bytes<Request>(bytes).run(engine); });

  Engine engine_;
};

}  // namespace hubble

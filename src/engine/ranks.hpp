// The master asks, and every rank does. A request is any struct that serialises (core/archive.hpp) and has
//   Result run(Engine& engine) const;
// which all ranks call together. The master gets its own result, and the errors.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>

#include "core/local_context.hpp"
#include "engine/engine.hpp"

namespace hubble {

// This thread's context with so many threads, or as it is for 0.
LocalContext context_with_threads(int threads);

class Ranks {
 public:
  explicit Ranks(World world, std::shared_ptr<OpenInputs> inputs = std::make_shared<OpenInputs>());

  // Collective. The master runs `lead`, while the others answer its requests. Its error is then thrown on every rank,
  // unless it is a bug: that is thrown where it arose, and the job must be ended, since the others may wait anywhere.
  void run(const std::function<void()>& lead);

  // On the master, inside run(). One broadcast carries the request, with the setup that it needs.
  template <class Request>
  auto ask(const Setup& setup, const Request& request) {
    send(setup, kind<Request>, to_bytes(request));
    const ContextScope scope(context_with_threads(setup.threads));
    engine_.configure(setup);
    return request.run(engine_);
  }

  const World& world() const { return engine_.world(); }
  const std::shared_ptr<OpenInputs>& inputs() const { return inputs_; }
  bool has_loaded(const Holding& holding) { return engine_.holds(holding) && engine_.shard().count() > 0; }
  bool has_streamed() const { return engine_.has_streamed(); }

 private:
  using Handler = void (*)(Engine&, std::span<const std::byte>);
  static uint32_t enrol(Handler handler);
  void send(const Setup& setup, uint32_t kind, Bytes request);
  void serve();

  // Requests are numbered before main() starts, and so alike on all ranks, which run the same program.
  template <class Request>
  static inline const uint32_t kind =
      enrol([](Engine& engine, std::span<const std::byte> bytes) { from_bytes<Request>(bytes).run(engine); });

  std::shared_ptr<OpenInputs> inputs_;
  Engine engine_;
};

}  // namespace hubble

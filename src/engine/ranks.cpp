#include "engine/ranks.hpp"

#include <vector>

#include "core/cancel.hpp"
#include "parallel/failure.hpp"

namespace hubble {
namespace {

using Handler = void (*)(Engine&, std::span<const std::byte>);

std::vector<Handler>& handlers() {
  static std::vector<Handler> all;
  return all;
}

// What the master broadcasts: a request, or else the end of the run.
struct Order {
  std::optional<uint32_t> kind;
  Bytes request;
  Holding holding;
  std::optional<Marks> marks;  // If they have changed.
  double between = 0;
  int threads = 0;
  uint64_t memory = 0;
  std::optional<Failure> failure;  // Of the run that ends.

  template <class Archive>
  void serialize(Archive& archive) {
    archive(kind, request, holding, marks, between, threads, memory, failure);
  }
};

void broadcast(const World& world, const Order& order) {
  Bytes bytes = to_bytes(order);
  world.broadcast(bytes);
}

}  // namespace

LocalContext context_with_threads(int threads) {
  LocalContext context = LocalContext::current();
  if (threads > 0) context.threads = threads;
  return context;
}

Ranks::Ranks(World world, std::shared_ptr<OpenInputs> inputs)
    : inputs_(std::move(inputs)), engine_(std::move(world), inputs_) {}

uint32_t Ranks::enrol(Handler handler) {
  handlers().push_back(handler);
  return handlers().size() - 1;
}

void Ranks::send(const Setup& setup, uint32_t kind, Bytes request) {
  throw_if_cancelled();
  if (world().size() == 1) return;
  Order order{.kind = kind,
              .request = std::move(request),
              .holding = setup.holding,
              .between = setup.between,
              .threads = setup.threads,
              .memory = setup.memory};
  if (setup.marks != engine_.setup().marks) order.marks = setup.marks ? *setup.marks : Marks{};
  broadcast(world(), order);
}

void Ranks::run(const std::function<void()>& lead) {
  if (!world().is_master()) return serve();
  Order end;
  try {
    lead();
  } catch (...) {
    end.failure = Failure::of(std::current_exception());
  }
  if (!end.failure || end.failure->fault != Fault::bug) broadcast(world(), end);
  if (end.failure) end.failure->raise();
}

void Ranks::serve() {
  for (;;) {
    Order order = world().broadcast_value(Order{});
    if (order.failure) order.failure->raise();
    if (!order.kind) return;
    const Setup setup{std::move(order.holding), order.between, order.threads, order.memory,
                      order.marks ? std::make_shared<const Marks>(std::move(*order.marks)) : engine_.setup().marks};
    try {
      const ContextScope scope(context_with_threads(setup.threads));
      engine_.configure(setup);
      handlers().at (*order.kind)(engine_, order.request);
    } catch (const Error& error) {
      // Ranks fail together, so the master has this error too. A bug may be this rank's alone.
      if (error.fault() == Fault::bug) throw;
    } catch (...) {
      throw Error(Fault::bug, as_error(std::current_exception()).what());
    }
  }
}

}  // namespace hubble

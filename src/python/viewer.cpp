// A live view of a dataset, with the server of its pages. hubble/_show.py makes it into what show() returns.
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <chrono>
#include <future>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "analysis/places.hpp"
#include "core/error.hpp"
#include "hubble/dataset_state.hpp"
#include "io/ids.hpp"
#include "live/live_view.hpp"
#include "output/png.hpp"
#include "python/bindings.hpp"
#include "python/dataset.hpp"
#include "python/numpy.hpp"
#include "python/text.hpp"
#include "session/resolve.hpp"
#include "web/server.hpp"

namespace nb = nanobind;

namespace hubble::python {
namespace {

nb::bytes bytes_of(std::string_view text) { return nb::bytes(text.data(), text.size()); }

// What a change of options comes to, once a frame with its effect is on show.
struct Answer {
  // Whether it came in time. A change that was refused throws.
  bool wait(double seconds) const {
    const nb::gil_scoped_release released;
    if (future.wait_for(std::chrono::duration<double>(seconds)) != std::future_status::ready) return false;
    future.get();
    return true;
  }

  std::shared_future<std::string> future;
};

// Its threads may need the GIL, to read a column of a wrapped snapshot. So whatever waits for them releases it.
class Viewer {
 public:
  // Without a port, the pages' requests come through answer(). `prepare` is called with the text of their commands.
  Viewer(PythonDataset origin, std::optional<int> port, nb::callable prepare)
      : origin_(std::move(origin)), prepare_(std::move(prepare)) {
    const nb::gil_scoped_release released;
    const Dataset::State& state = origin_.dataset.state();
    Context::State& context = *state.shared->context;
    if (context.world.size() > 1) {
      throw usage_error(
          "show() needs a snapshot on one rank, and this one has a comm of {}; open it without comm on one of them, "
          "or steer all the ranks from a browser with: mpirun hubble FILE --serve",
          context.world.size());
    }
    const ContextScope scope(context.local);
    const Hush hush;  // Messages and progress go to the page alone, as no Python call waits for them.
    auto live = std::make_unique<LiveView>(state.shared->master(), state.session, std::vector<Step>{}, &context.turns);
    const auto notice = [this](std::string_view commands) {
      const nb::gil_scoped_acquire acquired;
      try {
        prepare_(text_of(commands));
      } catch (nb::python_error& error) {
        error.discard_as_unraisable(prepare_);
      }
    };
    server_ = std::make_shared<Server>(*live, port ? std::optional(ServeOptions{*port}) : std::nullopt, notice);
    live_ = std::move(live);
    url_ = server_->url();
  }

  ~Viewer() {
    const nb::gil_scoped_release released;
    live_->close();
    server_.reset();
    live_.reset();
  }
  Viewer(const Viewer&) = delete;
  Viewer& operator=(const Viewer&) = delete;

  const std::string& url() const { return url_; }
  web::Audience audience() const { return server_ ? server_->audience() : web::Audience::gone; }
  bool closed() const { return live_->closed(); }

  PythonDataset dataset() const {
    return origin_.with(
        Dataset(std::make_shared<Dataset::State>(Dataset::State{origin_.dataset.state().shared, *live_->session()})));
  }

  Answer change(const PythonKeywords& keywords) { return {live_->run_together(steps_of(keywords_of(keywords)))}; }
  void cancel() { live_->run("cancel", Caller::web); }

  // Calls reply(status, type, bytes, more) once, or for a stream again and again, until that returns False.
  void answer(std::string method, std::string path, std::string body, const nb::callable& reply) {
    const std::shared_ptr<Server> server = server_;
    if (!server) return;  // The page is told by its feed that the view has closed.
    const nb::gil_scoped_release released;
    const web::Reply made =
        server->answer({.method = std::move(method), .path = std::move(path), .body = std::move(body)});
    const auto send = [&](std::string_view bytes, bool more) {
      const nb::gil_scoped_acquire acquired;
      return nb::cast<bool>(reply(made.status, made.type, bytes_of(bytes), more));
    };
    if (made.stream) made.stream([&](std::string_view bytes) { return send(bytes, true); });
    send(made.body, false);
  }

  // The picture on show as a PNG file, or None before the first.
  nb::object picture() const {
    const std::shared_ptr<const Frame> frame = live_->frame();
    if (!frame) return nb::none();
    return bytes_of(encode_png(paint(*frame), {}, Compression::quick));
  }

  // Closes the view and its port, waits for their threads, and throws the error that had closed it, if any.
  void finish() {
    std::shared_ptr<Server> server = std::exchange(server_, nullptr);
    const nb::gil_scoped_release released;
    live_->close();
    server.reset();
    live_->finish();
  }

 private:
  PythonDataset origin_;
  nb::callable prepare_;
  std::unique_ptr<LiveView> live_;
  std::shared_ptr<Server> server_;  // The GIL guards this pointer. Requests that are under way hold a copy.
  std::string url_;
};

// Returns job(snapshot, marks), for the output that the dataset shows.
template <class Job>
auto with_marks(const PythonDataset& self, Job job) {
  const Dataset::State& state = self.dataset.state();
  const Settings& settings = state.session.settings;
  std::invoke_result_t<Job, const Snapshot&, const Marks&> result;
  if (!settings.marks) return result;
  self.context->run([&] {
    state.shared->context->call([&] {
      const Input input = setup_of(settings, state.shared->source.facts(settings)).holding.input;
      result = job(*state.shared->ranks.inputs()->open(input), *settings.marks);
    });
  });
  return result;
}

nb::object marked_ids(const PythonDataset& self) {
  auto [ids, are_unsigned] = with_marks(self, [](const Snapshot& snapshot, const Marks& marks) {
    std::vector<int64_t> rising = marks.ids();
    const bool has_top_bit = !rising.empty() && rising[0] < 0 && !format_id(snapshot, rising[0]).starts_with('-');
    return std::pair(std::move(rising), has_top_bit);
  });
  return array_of(std::move(ids)).attr("view")(are_unsigned ? "uint64" : "int64");
}

}  // namespace

void bind_viewer(nb::module_& module) {
  nb::enum_<web::Audience>(module, "Audience")
      .value("awaited", web::Audience::awaited)
      .value("present", web::Audience::present)
      .value("gone", web::Audience::gone);
  nb::class_<Answer>(module, "Answer").def("wait", &Answer::wait);
  nb::class_<Viewer>(module, "Viewer")
      .def(nb::init<PythonDataset, std::optional<int>, nb::callable>(), nb::arg("dataset"), nb::arg("port").none(),
           nb::arg("prepare"))
      .def_prop_ro("url", &Viewer::url)
      .def_prop_ro("audience", &Viewer::audience)
      .def_prop_ro("closed", &Viewer::closed)
      .def("dataset", &Viewer::dataset)
      .def("change", &Viewer::change)
      .def("cancel", &Viewer::cancel)
      .def("answer", &Viewer::answer)
      .def("picture", &Viewer::picture)
      .def("finish", &Viewer::finish);
  module.def("marked_ids", marked_ids);
  module.def("marked_places", [](const PythonDataset& self) { return array_of(with_marks(self, places_of_marks)); });
}

}  // namespace hubble::python

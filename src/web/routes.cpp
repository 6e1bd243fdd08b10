#include "web/routes.hpp"

#include <array>

#include "core/error.hpp"
#include "core/text.hpp"
#include "generated/web_page.hpp"
#include "live/halo_list.hpp"
#include "output/png.hpp"
#include "web/describe.hpp"

namespace hubble::web {
namespace {

struct Download {
  std::string_view path;
  OutputFormat format;
  const char* type;
};
constexpr std::array downloads{Download{"/api/picture.png", OutputFormat::png, "image/png"},
                               Download{"/api/picture.pdf", OutputFormat::pdf, "application/pdf"},
                               Download{"/api/map.npy", OutputFormat::npy, "application/octet-stream"},
                               Download{"/api/map.fits", OutputFormat::fits, "image/fits"}};

const char* type_of(std::string_view name) {
  if (name.ends_with(".js")) return "text/javascript; charset=utf-8";
  if (name.ends_with(".css")) return "text/css; charset=utf-8";
  return name.ends_with(".svg") ? "image/svg+xml" : "text/html; charset=utf-8";
}

int status_for(Fault fault) {
  if (fault == Fault::cancelled) return 409;
  return fault == Fault::usage || fault == Fault::data ? 400 : 500;
}

// The request is "FIRST COUNT".
std::string rows_of_halos(const HaloList* list, std::string_view request) {
  constexpr uint64_t most_rows = 200;
  const std::vector<std::string_view> numbers = words(request);
  const std::optional<uint64_t> first = numbers.size() == 2 ? parse_count(numbers[0]) : std::nullopt;
  const std::optional<uint64_t> count = first ? parse_count(numbers[1]) : std::nullopt;
  if (!count || *count > most_rows) throw usage_error("give the first row and a count of at most {}", most_rows);
  const auto describe_row = [](const HaloList::Row& row) -> Json {
    return {{"cells", row.cells}, {"command", row.command}};
  };
  return object_of({{"rows", list != nullptr ? list_of(list->rows(*first, *count), describe_row) : Json::array()}});
}

Reply not_found() { return {404, "there is no such route for this method; docs/browser.md lists them\n"}; }

}  // namespace

Routes::Routes(LiveView& live, std::string page_folder, Steering::Notice before_commands)
    : live_(live),
      page_folder_(std::move(page_folder)),
      steering_(live, std::move(before_commands)),
      feeds_(live, [this] { return steering_.size_is_free(); }) {}

Reply Routes::answer(const Request& request) {
  try {
    if (request.method == "GET") return get(request.path);
    return request.method == "POST" ? post(request.path, request.body) : not_found();
  } catch (...) {
    const Error error = as_error(std::current_exception());
    return {status_for(error.fault()), fmt::format("{}\n", error.what())};
  }
}

Reply Routes::get(const std::string& path) {
  if (path == "/") return page_file("index.html");
  if (path.starts_with(page_folder_)) return page_file(path.substr(page_folder_.size()));
  if (path == "/page-feed") {
    const auto stream = [this](const Send& send) {
      feeds_.run(send);
      steering_.release_keys();
    };
    return {.type = "application/octet-stream", .stream = stream};
  }
  if (path == "/page-figure") {
    const Picture figure = steering_.await(live_.figure());
    if (figure.pixels.empty()) return {404, "there is no figure\n"};
    return {200, encode_png(figure, {}, Compression::quick), "image/png"};
  }
  if (path == "/api/state") return {200, state(), "application/json"};
  if (path == "/api/script") return {200, live_.recorded_script()};
  for (const Download& download : downloads) {
    if (path == download.path) return {200, steering_.await(live_.encode(download.format)), download.type};
  }
  return not_found();
}

Reply Routes::post(const std::string& path, const std::string& body) {
  if (path == "/api/command") return {200, steering_.run_commands(body)};
  if (path == "/page-halos") return {200, rows_of_halos(live_.status()->halos.get(), body), "application/json"};
  if (path == "/page-events") return {200, steering_.apply_events(body, feeds_)};
  return not_found();
}

Reply Routes::page_file(const std::string& name) const {
  constexpr std::string_view placeholder = "{{folder}}";
  std::string text(web_page(name));
  if (text.empty()) return not_found();
  for (size_t at = text.find(placeholder); at != std::string::npos; at = text.find(placeholder, at)) {
    text.replace(at, placeholder.size(), page_folder_);
  }
  return {200, std::move(text), type_of(name)};
}

std::string Routes::state() const {
  Fields fields = describe_program();
  fields.merge(describe(*live_.status()));
  fields.merge(describe(live_.progress()));
  if (const std::shared_ptr<const Frame> frame = live_.frame()) fields.merge(describe(*frame));
  return object_of(fields);
}

}  // namespace hubble::web

#include "converter.hpp"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <functional>

#include "core/atomic_file.hpp"
#include "core/local_context.hpp"
#include "core/log.hpp"
#include "core/reporter.hpp"
#include "core/terminal.hpp"
#include "core/text.hpp"
#include "io/open.hpp"
#include "io/paths.hpp"
#include "io/tipsy/array.hpp"
#include "program/stop_signal.hpp"
#include "stream.hpp"

namespace hubble {
namespace {

namespace tipsy = io::tipsy;

constexpr std::string_view help = R"(Usage: {0} {1}
       {0} ARRAY --input FILE -o FILE

{2}
No other byte changes. ARRAY is a TIPSY array, ASCII or binary, such as `smooth` writes.

  -i, --input FILE   The snapshot, in place of standard input
  -o, --output FILE  The result, in place of standard output
  -h, --help         Print this
      --version      Print the version
)";

struct Call {
  std::string array;
  std::string input;
  std::string output;
  std::string answer;  // To print, in place of converting.
};

Call parse(const Converter& converter, std::span<char*> arguments) {
  Call call;
  for (size_t k = 0; k < arguments.size(); ++k) {
    const std::string word = arguments[k], flag = word.substr(0, word.find('='));
    if (word == "-h" || word == "--help")
      return {.answer = fmt::format(help, converter.name, converter.example, converter.purpose)};
    if (word == "--version") return {.answer = fmt::format("{} {}\n", converter.name, HUBBLE_VERSION)};
    std::string* value = flag == "-i" || flag == "--input"    ? &call.input
                         : flag == "-o" || flag == "--output" ? &call.output
                                                              : nullptr;
    if (value != nullptr) {
      *value = flag != word ? word.substr(flag.size() + 1) : ++k < arguments.size() ? arguments[k] : "";
      if (value->empty()) throw usage_error("{} needs a file name", flag);
      if (*value == "-") value->clear();
    } else if (word.starts_with('-') || !call.array.empty()) {
      throw usage_error("'{}' is not understood; the usage is {} {}", word, converter.name, converter.example);
    } else {
      call.array = word;
    }
  }
  if (call.array.empty() || (call.input.empty() && isatty(STDIN_FILENO) != 0) ||
      (call.output.empty() && isatty(STDOUT_FILENO) != 0)) {
    throw usage_error("it needs an array, a snapshot and a place for the result: {} {}", converter.name,
                      converter.example);
  }
  return call;
}

void convert(TipsyStream& input, const io::Source& array, std::string_view field,
             const std::function<void(std::string_view)>& write) {
  constexpr uint64_t batch = 16384;
  const tipsy::Frame& frame = input.frame();
  std::vector<float> values(batch);
  array.read(0, std::min<uint64_t>(1, tipsy::total(frame.counts)),
             values.data());  // A bad array fails before any output.
  write(input.read(frame.layout.header_bytes));
  uint64_t done = 0;
  for (size_t k = 0; k < tipsy::families.size(); ++k) {
    const tipsy::Record record = frame.layout.record(tipsy::families[k]);
    const size_t offset = record.member(field).offset;
    for (uint64_t left = frame.counts[k]; left > 0;) {
      const size_t count = std::min(batch, left);
      std::string bytes = input.read(count * record.bytes);
      if (bytes.size() < count * record.bytes) {
        throw data_error("{}: is truncated after {} of its {} particles; copy it again", input.name(),
                         done + bytes.size() / record.bytes, tipsy::total(frame.counts));
      }
      array.read(done, count, values.data());
      for (size_t i = 0; i < count; ++i) io::store(values[i], &bytes[i * record.bytes + offset], frame.layout.order);
      write(bytes);
      done += count;
      left -= count;
    }
  }

  std::string rest = input.read(1 << 20);
  if (rest.empty()) return;
  if (!tipsy::begins_with_header(rest))
    throw data_error("{}: goes on after its last particle; it is damaged", input.name());
  warn("{}: has several frames; the array goes into the first, and the others are copied as they are", input.name());
  for (; !rest.empty(); rest = input.read(1 << 20)) write(rest);
}

void write_standard_output(std::string_view bytes) {
  if (std::fwrite(bytes.data(), 1, bytes.size(), stdout) != bytes.size() || std::fflush(stdout) != 0) {
    throw environment_error("standard output cannot be written ({}); check its disk or pipe", std::strerror(errno));
  }
}

void run(const Converter& converter, const Call& call) {
  const StopSignal signal;
  std::optional<AtomicFile> file;
  if (!call.output.empty()) {
    const bool is_input = io::is_same_file(call.output, call.input.empty() ? "/dev/stdin" : call.input);
    if (is_input || (io::exists(call.output) && !looks_like_snapshot(call.output))) {
      throw usage_error("{}: is {}, and is not replaced; choose another name", call.output,
                        is_input ? "the input" : "no snapshot");
    }
    file.emplace(call.output);
  }
  // The work may be waiting for a pipe, so a signal ends it from outside.
  const std::stop_callback quit(signal.token(), [temporary = file ? file->temporary_path() : std::string()] {
    std::remove(temporary.c_str());
    end_by_signal();
  });
  TipsyStream input(call.input);
  const io::Source array =
      tipsy::open_scalar_array(call.array, tipsy::total(input.frame().counts), {input.frame().layout.order, {}, false});
  convert(input, array, converter.field,
          [&](std::string_view bytes) { file ? file->write(bytes) : write_standard_output(bytes); });
  if (file) file->commit();
}

}  // namespace

int run_converter(const Converter& converter, std::span<char*> arguments) {
  LocalContext::current().reporter = std::make_shared<Reporter>(terminal_feedback(std::string(converter.name)));
  try {
    const Call call = parse(converter, arguments);
    call.answer.empty() ? run(converter, call) : write_standard_output(call.answer);
    return 0;
  } catch (...) {
    return report_failure(std::string(converter.name));
  }
}

}  // namespace hubble

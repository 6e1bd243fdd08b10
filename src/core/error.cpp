#include "core/error.hpp"

#include <new>
#include <system_error>

namespace hubble {

Error as_error(const std::exception_ptr& thrown) {
  try {
    std::rethrow_exception(thrown);
  } catch (const Error& error) {
    return error;
  } catch (const std::bad_alloc&) {
    return environment_error("out of memory; use more nodes, or load less with --family or --region");
  } catch (const std::system_error& error) {
    return environment_error("{}", error.what());
  } catch (const std::exception& error) {
    return {Fault::bug, fmt::format("internal error: {}; please report it", error.what())};
  } catch (...) {
    return {Fault::bug, "internal error of unknown kind; please report it"};
  }
}

void fail_check(const char* condition, const char* file, int line, const std::string& values) {
  throw Error(Fault::bug, fmt::format("internal error at {}:{}: {} is false ({}); please report it", file, line,
                                      condition, values));
}

}  // namespace hubble

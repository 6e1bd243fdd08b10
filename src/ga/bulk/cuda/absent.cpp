#include "core/error.hpp"
#include "ga/bulk/backend.hpp"

namespace hubble::ga {

bool has_cuda() { return false; }

template <class T>
const Backend<T>& cuda_backend() {
  throw environment_error("this Hubble was built without CUDA; use --backend cpu");
}
template const Backend<float>& cuda_backend();
template const Backend<double>& cuda_backend();

}  // namespace hubble::ga

# What is done with a caller's arrays that lie on a GPU. Its headers need no CUDA.
hubble_library(card PUBLIC hubble_core)
if(HUBBLE_HAS_CUDA)
  hubble_add_sources(hubble_card cuda)
  target_sources(hubble_card PRIVATE cuda/gather.cu cuda/order.cu cuda/reader.cu cuda/scan.cu cuda/sort.cu)
  target_link_libraries(hubble_card PRIVATE hubble_device)
else()
  hubble_add_sources(hubble_card no_cuda)
endif()

hubble_test(viewer LIBRARIES hubble_viewer)

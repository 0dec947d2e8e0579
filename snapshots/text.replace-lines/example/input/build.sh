if [ -d build ]; then
  cd build
  make
fi

cd build && cmake .. && make -i

# Builds the sketch, and the simulator that the tests run it in, with Debian's packages.
BUILD ?= build
PORT ?= /dev/ttyUSB0
ARDUINO ?= /usr/share/arduino/hardware/arduino/avr
CORE := $(ARDUINO)/cores/arduino

# Debian's core needs DECIMAL_DIG, which its compiler defines only for C99.
AVR := -mmcu=atmega328p -DF_CPU=16000000L -DARDUINO=10819 -DDECIMAL_DIG=__DECIMAL_DIG__ -Os \
	-ffunction-sections -fdata-sections -I$(CORE) -I$(ARDUINO)/variants/standard
CXX_ONLY := -std=gnu++11 -fno-exceptions -fno-threadsafe-statics
CORE_OBJECTS := $(addprefix $(BUILD)/,$(addsuffix .o,main HardwareSerial HardwareSerial0 Print Stream WMath abi \
	wiring wiring_digital hooks))

.PHONY: sketch upload simulator
sketch: $(BUILD)/boardctl_matrix.hex
simulator: $(BUILD)/simulator $(BUILD)/boardctl_matrix.elf

# An older Nano's bootloader needs BAUD=57600.
upload: sketch
	avrdude -p m328p -c arduino -P $(PORT) -b $(or $(BAUD),115200) -U flash:w:$(BUILD)/boardctl_matrix.hex

$(BUILD)/%.hex: $(BUILD)/%.elf
	avr-objcopy -O ihex -R .eeprom $< $@

$(BUILD)/boardctl_matrix.elf: $(BUILD)/sketch.o $(CORE_OBJECTS)
	avr-gcc $(AVR) -Wl,--gc-sections $^ -o $@

$(BUILD)/sketch.o: boardctl_matrix/boardctl_matrix.ino | $(BUILD)
	avr-g++ $(AVR) $(CXX_ONLY) -Wall -Wextra -Werror -x c++ -c $< -o $@

$(BUILD)/%.o: $(CORE)/%.cpp | $(BUILD)
	avr-g++ $(AVR) $(CXX_ONLY) -w -c $< -o $@

$(BUILD)/%.o: $(CORE)/%.c | $(BUILD)
	avr-gcc $(AVR) -w -c $< -o $@

$(BUILD)/simulator: simulator/simulator.c | $(BUILD)
	$(CC) -O2 -Wall -Wextra -Werror -isystem /usr/include/simavr $< -lsimavr -lelf -o $@

$(BUILD):
	mkdir -p $@

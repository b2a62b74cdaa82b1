// Runs the compiled sketch under simavr, with a diode matrix and a WS2812B strip on its pins.
//
// Usage: simulator SKETCH.elf SERIAL_FD
// Reads lines:  "m HEX" closes those crossings; "reset"; "leds".
// Answers each with one line: "ok", or the strip as hex RGB, or the first thing that went wrong.

#include <fcntl.h>
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <avr_ioport.h>
#include <avr_uart.h>
#include <sim_avr.h>
#include <sim_elf.h>

enum { HZ = 16000000, BYTE_CYCLES = HZ / 11520, LATCH_CYCLES = HZ / 1000000 * 280, PAUSE_CYCLES = HZ / 1000000 * 5 };
enum { MAX_BITS = 24 * 200, PINB = 0x23 };

// The eight drive lines, then the eight sense lines.
static const struct { char port; int bit; } LINES[16] = {
    {'D', 2}, {'D', 3}, {'D', 4}, {'D', 5}, {'D', 6}, {'D', 7}, {'B', 0}, {'B', 1},
    {'B', 2}, {'B', 3}, {'B', 4}, {'C', 0}, {'C', 1}, {'C', 2}, {'C', 3}, {'C', 4},
};

static avr_t *avr;
static int serial;
static uint64_t closed;
static const char *fault;
static uint8_t strip[MAX_BITS / 8];
static int bits_written;
static avr_cycle_count_t last_edge;

static void on_serial_byte(avr_irq_t *irq, uint32_t value, void *unused) {
  (void)irq, (void)unused;
  const uint8_t byte = value;
  if (write(serial, &byte, 1) != 1) fault = "the serial port is full";
}

static void on_led_pin(avr_irq_t *irq, uint32_t level, void *unused) {
  (void)unused;
  const avr_cycle_count_t cycles = avr->cycle - last_edge;
  if (level == irq->value) return;
  last_edge = avr->cycle;
  if (level) {
    if (cycles >= LATCH_CYCLES) bits_written = 0;
    else if (cycles > PAUSE_CYCLES) fault = "a pause within a frame, which an older strip takes for its end";
    return;
  }
  const long ns = cycles * 1000 / (HZ / 1000000);
  const bool one = labs(ns - 800) <= 150;
  if (!one && labs(ns - 400) > 150) fault = "an LED pulse is neither a zero nor a one";
  if (bits_written == MAX_BITS) return;
  strip[bits_written / 8] = strip[bits_written / 8] << 1 | one;
  bits_written++;
}

// `offset` is 0 for the port's PIN register, 1 for DDR and 2 for PORT.
static uint8_t *line_register(int line, int offset) { return &avr->data[PINB + 3 * (LINES[line].port - 'B') + offset]; }
static bool line_bit(int line, int offset) { return *line_register(line, offset) >> LINES[line].bit & 1; }

static void settle_matrix(void) {
  for (int line = 0; line < 16; line++) {
    if (line_bit(line, 1)) continue;
    bool level = line_bit(line, 2);  // with no pull-up, a line is not high
    for (int drive = 0; line >= 8 && drive < 8; drive++) {
      if (line_bit(drive, 1) && !line_bit(drive, 2) && closed >> (8 * drive + line - 8) & 1) level = false;
    }
    avr_raise_irq(avr_io_getirq(avr, AVR_IOCTL_IOPORT_GETIRQ(LINES[line].port), LINES[line].bit), level);
  }
}

static void obey(const char *command) {
  if (sscanf(command, "m %" SCNx64, &closed) == 1) settle_matrix();
  if (!strncmp(command, "reset", 5)) avr_reset(avr);
  if (fault || strncmp(command, "leds", 4)) {
    puts(fault ? fault : "ok");
  } else {
    for (size_t at = 0; at < sizeof strip; at += 3) printf("%02x%02x%02x", strip[at + 1], strip[at], strip[at + 2]);
    puts("");
  }
  fflush(stdout);
}

int main(int argc, char **argv) {
  elf_firmware_t firmware = {0};
  const int answers = dup(STDOUT_FILENO);
  dup2(STDERR_FILENO, STDOUT_FILENO);  // simavr talks while it loads
  if (argc != 3 || elf_read_firmware(argv[1], &firmware)) return EXIT_FAILURE;
  avr = avr_make_mcu_by_name("atmega328p");
  avr_init(avr);
  avr_load_firmware(avr, &firmware);
  fflush(stdout);
  dup2(answers, STDOUT_FILENO);
  avr->frequency = HZ;
  avr->log = LOG_NONE;
  serial = atoi(argv[2]);
  fcntl(serial, F_SETFL, O_NONBLOCK);
  fcntl(STDIN_FILENO, F_SETFL, O_NONBLOCK);

  uint32_t uart_flags = 0;
  avr_ioctl(avr, AVR_IOCTL_UART_SET_FLAGS('0'), &uart_flags);
  avr_irq_t *uart = avr_io_getirq(avr, AVR_IOCTL_UART_GETIRQ('0'), 0);
  avr_irq_register_notify(uart + UART_IRQ_OUTPUT, on_serial_byte, NULL);
  avr_irq_register_notify(avr_io_getirq(avr, AVR_IOCTL_IOPORT_GETIRQ('C'), 5), on_led_pin, NULL);

  uint64_t settled = 0;
  for (;;) {
    for (const avr_cycle_count_t began = avr->cycle; avr->cycle - began < BYTE_CYCLES;) {
      if (avr_run(avr) == cpu_Crashed) return EXIT_FAILURE;
      uint64_t pins = 0;
      for (int port = 0; port < 3; port++) pins = pins << 16 | avr->data[PINB + 3 * port + 1] << 8 | avr->data[PINB + 3 * port + 2];
      if (pins != settled) settle_matrix();
      settled = pins;
    }
    // One byte a byte's time. simavr would queue what a real chip, with its interrupts off, loses.
    uint8_t byte;
    if (read(serial, &byte, 1) == 1) {
      if (avr->cycle - last_edge < PAUSE_CYCLES) fault = "a byte was sent while the LEDs were written";
      avr_raise_irq(uart + UART_IRQ_INPUT, byte);
    }
    char command[64] = {0};
    const ssize_t length = read(STDIN_FILENO, command, sizeof command - 1);
    if (length == 0) return EXIT_SUCCESS;
    if (length > 0) obey(command);
  }
}

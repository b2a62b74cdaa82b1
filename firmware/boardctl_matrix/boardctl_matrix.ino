// Scans an 8 x 8 diode matrix and drives a WS2812B strip for boardctl, on a 16 MHz Nano or Uno.
// It only ever answers a request; ../README.md has the protocol.

#include <Arduino.h>
#include <util/crc16.h>

#if F_CPU != 16000000L || !defined(__AVR_ATmega328P__)
#error "The LED timing is counted in cycles of a 16 MHz ATmega328P."
#endif

// D13 is left alone: its on-board LED would load a line.
const uint8_t DRIVE_PINS[8] = {2, 3, 4, 5, 6, 7, 8, 9};
const uint8_t SENSE_PINS[8] = {10, 11, 12, A0, A1, A2, A3, A4};
const uint8_t LED_MASK = _BV(PC5);  // A5

const uint8_t VERSION = 1, REQUEST = 0xA5, REPLY = 0x5A;
const uint8_t MAX_LEDS = 200, MAX_COLOURS = 16;
const uint8_t MAX_PAYLOAD = 3 + 3 * MAX_COLOURS + MAX_LEDS / 2;
const uint8_t SILENCE_MS = 20;
const uint8_t SETTLE_US = 30;  // a line's own pull-up has to charge half a metre of wire

uint8_t request[2 + MAX_PAYLOAD + 2];  // length, sequence, payload, checksum
uint8_t strip[3 * MAX_LEDS];

uint16_t checksum(const uint8_t *bytes, uint8_t count) {
  uint16_t crc = 0xFFFF;
  while (count--) crc = _crc_xmodem_update(crc, *bytes++);
  return crc;
}

// One line is pulled low at a time and the others float, so that a missing diode cannot short two outputs.
void scan(const uint8_t *drives, const uint8_t *senses, uint8_t *rows) {
  for (uint8_t drive = 0; drive < 8; drive++) {
    digitalWrite(drives[drive], LOW);
    pinMode(drives[drive], OUTPUT);
    delayMicroseconds(SETTLE_US);
    rows[drive] = 0;
    for (uint8_t sense = 0; sense < 8; sense++) {
      if (digitalRead(senses[sense]) == LOW) rows[drive] |= 1 << sense;
    }
    pinMode(drives[drive], INPUT_PULLUP);
  }
}

// A bit takes 20 cycles: high for 6 (375 ns) if it is a zero, and for 13 (812 ns) if it is a one.
void writeStrip(uint16_t count) {
  noInterrupts();
  const uint8_t high = PORTC | LED_MASK, low = PORTC & ~LED_MASK;
  for (uint16_t index = 0; index < count; index++) {
    uint8_t bits = strip[index], left = 8;
    asm volatile(
        "1: out %[port], %[high] \n"
        "   .rept 4 \n nop \n .endr \n"
        "   sbrs %[bits], 7 \n"
        "   out %[port], %[low] \n"
        "   lsl %[bits] \n"
        "   .rept 5 \n nop \n .endr \n"
        "   out %[port], %[low] \n"
        "   dec %[left] \n"
        "   .rept 3 \n nop \n .endr \n"
        "   brne 1b \n"
        : [bits] "+&r"(bits), [left] "+&r"(left)
        : [port] "I"(_SFR_IO_ADDR(PORTC)), [high] "r"(high), [low] "r"(low));
  }
  interrupts();
  delayMicroseconds(300);  // the strip latches
}

bool showLights(const uint8_t *body, uint8_t length) {
  if (length < 2) return false;
  const uint8_t leds = body[0], colours = body[1];
  if (leds > MAX_LEDS || colours > MAX_COLOURS || length != 2 + 3 * colours + (leds + 1) / 2) return false;
  const uint8_t *palette = body + 2, *indices = palette + 3 * colours;
  for (uint8_t led = 0; led < leds; led++) {
    const uint8_t index = led % 2 ? indices[led / 2] & 0x0F : indices[led / 2] >> 4;
    if (index >= colours) return false;
    const uint8_t *rgb = palette + 3 * index;
    uint8_t *grb = strip + 3 * led;
    grb[0] = rgb[1];
    grb[1] = rgb[0];
    grb[2] = rgb[2];
  }
  writeStrip(3 * leds);
  return true;
}

void answer(uint8_t sequence, const uint8_t *payload, uint8_t length) {
  const uint8_t command = payload[0];
  if (command == 'L' ? !showLights(payload + 1, length - 1) : command != 'S' && command != 'R') return;
  uint8_t reply[14] = {REPLY, 9, sequence, VERSION};
  if (command == 'R') {
    scan(SENSE_PINS, DRIVE_PINS, reply + 4);
  } else {
    scan(DRIVE_PINS, SENSE_PINS, reply + 4);
  }
  const uint16_t crc = checksum(reply + 1, 11);
  reply[12] = highByte(crc);
  reply[13] = lowByte(crc);
  Serial.write(reply, sizeof reply);
}

void setup() {
  for (uint8_t line = 0; line < 8; line++) {
    pinMode(DRIVE_PINS[line], INPUT_PULLUP);
    pinMode(SENSE_PINS[line], INPUT_PULLUP);
  }
  DDRC |= LED_MASK;
  delayMicroseconds(300);
  writeStrip(sizeof strip);  // all off
  Serial.begin(115200);
  Serial.setTimeout(SILENCE_MS);
}

// After noise, silence ends the false frame, and the host sends the request again.
void loop() {
  if (Serial.read() != REQUEST || Serial.readBytes(request, 1) != 1) return;
  const uint8_t length = request[0];
  if (length == 0 || length > MAX_PAYLOAD || Serial.readBytes(request + 1, length + 3) != length + 3u) return;
  if (checksum(request, length + 2) == word(request[length + 2], request[length + 3])) {
    answer(request[1], request + 2, length);
  }
}

# Each SDK's unit tests feed `input` as UTF-8: whole, byte by byte, and split at every point.
# `limit` is the message limit in bytes. After `output`, `tooLarge` says whether the parser has refused.
vectors:
  lines:
    - { name: one message a line, input: "a\nb\n", output: [a, b] }
    - { name: CRLF, input: "a\r\nb\r\n", output: [a, b] }
    - { name: blank lines, input: "\n\r\na\n\n", output: [a] }
    - { name: byte order mark, input: "\uFEFFa\n", output: [a] }
    - { name: wide characters, input: "é世🎻\n", output: [é世🎻] }
    - { name: only LF ends a line, input: "a\rb\u2028c\n", output: ["a\rb\u2028c"] }
    - { name: unfinished line, input: "a\nb", output: [a] }
    - { name: at the limit, input: "12345678\n12345678\n", limit: 8, output: ["12345678", "12345678"] }
    - { name: past the limit, input: "a\n123456789\n", limit: 8, output: [a], tooLarge: true }
    - { name: endless line, input: "1234567890123", limit: 8, output: [], tooLarge: true }
  # The output is the data of each event whose type is message or absent, and whose data is not empty.
  events:
    - { name: one event, input: "data: a\n\n", output: [a] }
    - { name: named event, input: "event: message\nid: 7\nretry: 10\ndata: a\n\n", output: [a] }
    - { name: other event type, input: "event: ping\ndata: a\n\ndata: b\n\n", output: [b] }
    - { name: type after data, input: "data: a\nevent: ping\n\n", output: [] }
    - { name: CRLF, input: "data: a\r\ndata: b\r\n\r\n", output: ["a\nb"] }
    - { name: CR, input: "data: a\r\rdata: b\r\r", output: [a, b] }
    - { name: mixed line ends, input: "data: a\r\n\ndata: b\n\r", output: [a, b] }
    - { name: only one space goes, input: "data:a\n\ndata:  b\n\n", output: [a, " b"] }
    - { name: comments, input: ": hello\n\ndata: a\n: inside\n\n", output: [a] }
    - { name: empty events, input: "id: 1\ndata:\n\n\n\ndata\n\ndata: a\n\n", output: [a] }
    - { name: field without a colon, input: "data: a\ndata\ndata: b\n\n", output: ["a\n\nb"] }
    - { name: unknown fields, input: "database: x\nDATA: y\ndata: a:b\n\n", output: ["a:b"] }
    - { name: byte order mark, input: "\uFEFFdata: é世🎻\n\n", output: [é世🎻] }
    - { name: unfinished event, input: "data: a\n\ndata: b\n", output: [a] }
    - { name: limit is per event, input: "data: 123456\n\ndata: 123456\n\n", limit: 16, output: ["123456", "123456"] }
    - name: many short lines pass the limit
      input: "data: 123456\ndata: 123456\ndata: 123456\n\n"
      limit: 16
      output: []
      tooLarge: true
    - { name: endless line, input: "data: 123456789012345678901234567890", limit: 16, output: [], tooLarge: true }
  # Where a stream would be resumed: the id of the last whole event, and the last retry field in milliseconds.
  eventPositions:
    - { name: neither, input: "data: a\n\n", output: { id: "", retry: -1 } }
    - { name: an event with no data, input: "id: 7\nretry: 250\ndata:\n\n", output: { id: "7", retry: 250 } }
    - { name: the id lasts, input: "id: 7\n\ndata: a\n\n", output: { id: "7", retry: -1 } }
    - { name: an unfinished event, input: "id: 7\n\nid: 8\ndata: a\n", output: { id: "7", retry: -1 } }
    - { name: an empty id resets, input: "id: 7\n\nid\n\n", output: { id: "", retry: -1 } }
    - {
        name: bad fields,
        input: "id: 7\nretry: 5\n\nid: a\0b\nretry: -1\nretry: 1s\n\n",
        output: { id: "7", retry: 5 },
      }

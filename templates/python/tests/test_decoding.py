from sextet import UNSET, Unknown, types
from sextet._json import decode, typed_decoder


def test_a_usual_result_takes_the_typed_pass():
    data = b'{"content":[{"type":"text","text":"a"},{"type":"resource","resource":{"uri":"a:b","blob":""}}]}'
    text, embedded = typed_decoder(types.CallToolResult).decode(data).content
    assert text == types.TextContent(text="a")
    assert embedded.resource == types.BlobResourceContents(uri="a:b", blob="")


def test_what_is_unknown_is_kept():
    result = decode(types.CallToolResult, b'{"content":[{"type":"hologram"}],"extra":1}')
    assert result.content == [Unknown({"type": "hologram"})]
    assert result.extra == {"extra": 1}
    assert result.structured_content is UNSET

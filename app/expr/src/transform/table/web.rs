//! The rows for HTML, links and the formats of programs.

use super::{PLAIN, parameter};
use crate::{
    Takes, Transform, as_text,
    template::url_encode,
    transform::{convert, encode, html, markdown},
};

pub(super) static ROWS: &[Transform] = &[
    Transform {
        name: "html_to_text",
        title: "Remove HTML",
        help: "The text that a reader sees in some HTML, with its line breaks.",
        example: "{{ '<p>R&amp;D <b>team</b></p>' | html_to_text }}",
        result: "R&D team",
        apply: |input, _| Ok(html::to_text(&as_text(input)).into()),
        ..PLAIN
    },
    Transform {
        name: "html_to_markdown",
        title: "HTML to Markdown",
        help: "As Remove HTML, but keeps headings, bold, italics and links as Markdown.",
        example: "{{ '<p>R&amp;D <b>team</b></p>' | html_to_markdown }}",
        result: "R&D **team**",
        apply: |input, _| Ok(html::to_markdown(&as_text(input)).into()),
        ..PLAIN
    },
    Transform {
        name: "markdown_to_html",
        title: "Markdown to HTML",
        help: "Formats Markdown as HTML, which an HTML field takes as it is. Tags in the text stay text, and only web, mail and phone links are kept.",
        example: "{{ 'A **hot** lead' | markdown_to_html }}",
        result: "<p>A <strong>hot</strong> lead</p>",
        apply: |input, _| markdown::to_html(&as_text(input)),
        ..PLAIN
    },
    Transform {
        name: "url_encode",
        title: "Encode for a link",
        help: "Percent-encodes text for use in a link. A field that holds a URL does this by itself.",
        example: "{{ 'R&D team' | url_encode }}",
        result: "R%26D%20team",
        apply: |input, _| Ok(url_encode(&as_text(input)).into()),
        ..PLAIN
    },
    Transform {
        name: "url_decode",
        title: "Decode from a link",
        help: "Undoes percent-encoding, and reads + as a space.",
        example: "{{ 'R%26D+team' | url_decode }}",
        result: "R&D team",
        apply: |input, _| encode::url_decode(&as_text(input)).map(Into::into),
        ..PLAIN
    },
    Transform {
        name: "url_parameter",
        title: "Parameter of a link",
        parameters: &[parameter("name", "Parameter", Takes::Suggested(encode::USUAL_PARAMETERS))],
        required: 1,
        help: "The value of one parameter in a link, or nothing.",
        example: "{{ 'https://example.com/?utm_source=spring%20mail' | url_parameter('utm_source') }}",
        result: "spring mail",
        apply: encode::url_parameter,
    },
    Transform {
        name: "boolean",
        title: "Read as yes or no",
        help: "Reads yes, no, on, off, checked, 1, 0 and the like as true or false.",
        example: "{{ 'Yes' | boolean }}",
        result: "true",
        apply: |input, _| convert::boolean(input),
        ..PLAIN
    },
    Transform {
        name: "string",
        title: "As text",
        help: "Turns any value into text, for a receiver that wants the text “12” rather than the number.",
        example: "{{ 12 | string }}",
        result: "12",
        apply: |input, _| Ok(as_text(input).into()),
        ..PLAIN
    },
    Transform {
        name: "tojson",
        title: "As JSON",
        help: "Writes a value as JSON text.",
        example: "{{ ['CRM', 12] | tojson }}",
        result: "[\"CRM\",12]",
        apply: |input, _| Ok(input.to_string().into()),
        ..PLAIN
    },
    Transform {
        name: "fromjson",
        title: "Read JSON",
        parameters: &[parameter("field", "Field to take", Takes::Text)],
        help: "Reads JSON text, and takes one field of it if you name one. A dot leads into a group.",
        example: "{{ '{\"plan\": \"Pro\"}' | fromjson('plan') }}",
        result: "Pro",
        apply: encode::from_json,
        ..PLAIN
    },
    Transform {
        name: "base64",
        title: "Encode as Base64",
        help: "Writes text in Base64.",
        example: "{{ 'Søren' | base64 }}",
        result: "U8O4cmVu",
        apply: |input, _| encode::base64(&as_text(input)),
        ..PLAIN
    },
    Transform {
        name: "from_base64",
        title: "Decode Base64",
        help: "Reads text that was written in Base64.",
        example: "{{ 'U8O4cmVu' | from_base64 }}",
        result: "Søren",
        apply: |input, _| encode::from_base64(input),
        ..PLAIN
    },
    Transform {
        name: "sha256",
        title: "SHA-256 hash",
        help: "The hash of some text in hexadecimal, as advertising platforms want email addresses. Blank text gives nothing.",
        example: "{{ 'abc' | sha256 | truncate(8) }}",
        result: "ba7816bf",
        apply: |input, _| Ok(encode::sha256(input).into()),
        ..PLAIN
    },
    Transform {
        name: "raw",
        title: "Insert without encoding",
        help: "Inserts a value into a URL as it is, without percent-encoding. Use it last, and only on values that you trust.",
        example: "{{ 'https://example.com/v2' | raw }}/leads",
        result: "https://example.com/v2/leads",
        ..PLAIN
    },
];

-- A pandoc reader for several Markdown texts at once, each ended by a form feed. Each becomes a Div.
-- They are read apart, so that a code fence left open in one cannot swallow the next.

local dialect = "commonmark+pipe_tables+footnotes"
local placeholder = utf8.char(0xA500) .. "%d+x"

local function read(text, format)
  return pandoc.read(text, format).blocks:walk({
    -- Text that holds a formula was indented for its looks; it is not code.
    CodeBlock = function(code)
      if code.text:find(placeholder) then
        return read(code.text:gsub("^%s+", ""):gsub("\n +", "\n") .. "\n", dialect .. "+hard_line_breaks")
      end
    end,
  })
end

function Reader(input)
  local parts = {}
  for text in tostring(input):gmatch("([^\f]*)\f") do
    table.insert(parts, pandoc.Div(read(text, dialect)))
  end
  return pandoc.Pandoc(parts)
end

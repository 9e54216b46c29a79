- id: iffy
  name: iffy
  description: Reviews the conditions in staged C and C++ changes.
  entry: iffy check --staged
  language: node
  files: (?i)\.(c|cc|cpp|cxx|c\+\+|cp|cppm|ixx|ino|h|hh|hpp|hxx|h\+\+|inl|ipp|tcc|tpp|txx)$
  pass_filenames: false

package file

var HasInput = hasInput

console.log(Date());
setTimeout(() => console.log(Date()), 1000);
